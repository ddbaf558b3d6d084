// Interned strings and frozen arrays, which the request owns until it ends.
#include "storage.hpp"

namespace zv {

using namespace detail;

namespace {

// Copies a graph of arrays breadth first, each array once however often it is reached. Meanwhile a
// source's internal pointer is the number of its copy, so no collection, and no destructor, may run.
class Freezer {
 public:
  Freezer() noexcept : was_busy_(std::exchange(collector.busy, true)) {}
  Freezer(const Freezer&) = delete;
  Freezer& operator=(const Freezer&) = delete;
  ~Freezer() {
    for (std::size_t number = 0; number < sources_.size(); ++number) {
      at(sources_, number).clear_flags(flag::visiting);
      at(sources_, number).pointer = at(copies_, number).pointer;
    }
    sources_ = copies_ = Array();
    collector.busy = was_busy_;
  }

  Array freeze(const Array& root) {
    Array frozen = copy_of(root);
    for (std::size_t number = 0; number < copies_.size(); ++number)
      fill(at(copies_, number), at(sources_, number));
    state.frozen->reserve(state.frozen->size() + copies_.size());
    for (const Element copy : copies_) {
      forget_root(copy.value.counted());
      copy.value.counted()->refcount = Counted::immutable;
      state.frozen->append(copy.value);
    }
    return frozen;
  }

 private:
  static ArrayData& at(const Array& list, std::size_t number) noexcept {
    return *list.block()->values()[number].as_array().block();
  }

  Array copy_of(const Array& array) {
    if (array.is_immutable()) return array;
    ArrayData& source = *array.block();
    if (!source.has(flag::visiting)) {
      copies_.append(Array(Adopt{}, duplicate(source)));
      sources_.append(array);
      source.set_flags(flag::visiting);
      source.pointer = static_cast<std::uint32_t>(copies_.size() - 1);
    }
    return copies_.block()->values()[source.pointer].as_array();
  }

  void fill(ArrayData& copy, const ArrayData& source) {
    for (std::uint32_t slot = 0; slot < copy.used; ++slot) {
      const Value& value = source.value_at(slot);
      if (value.is_string()) {
        copy.value_at(slot) = String::intern(value.as_string());
      } else if (value.is_array()) {
        copy.value_at(slot) = copy_of(value.as_array());
      } else if (value.is_counted()) {
        throw Error(ErrorKind::Error, "Cannot freeze an array that holds a reference, object or resource");
      }
      if (copy.key_at(slot).is_string()) {
        StringData*& key = copy.entries()[slot].string;
        std::exchange(key, String::intern(key->view()).block())->release();
      }
    }
  }

  Array sources_;
  Array copies_;
  bool was_busy_;
};

}  // namespace

String String::intern(std::string_view bytes) {
  require(state.request != nullptr, "allocation outside a request");
  const auto& entry = reinterpret_cast<const Entry&>(state.interned->find_or_insert(Key::verbatim(bytes)));
  entry.string->refcount = Counted::immutable;
  return {Adopt{}, entry.string};
}

Array Array::freeze() const { return is_immutable() ? *this : Freezer().freeze(*this); }

// Each block gets back one count, which the table that lists it then releases.
void detail::release_immutables() noexcept {
  for (const Element element : *state.frozen) {
    element.value.counted()->clear_flags(flag::links | flag::counted_keys);
    element.value.counted()->refcount = 1;
  }
  *state.frozen = Array();
  for (const Element element : *state.interned) element.key.block()->refcount = 1;
  *state.interned = Array();
}

}  // namespace zv
