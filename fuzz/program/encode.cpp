// Writes a Program's canonical bytes: the shortest form of each part, and the first where several are as
// short.
#include <bit>
#include <cmath>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/format_v1.hpp"

namespace zvfuzz {
namespace {

// The table's size if the item is not in it.
template <class Table, class Item>
unsigned index_in(const Table& table, const Item& item) {
  return static_cast<unsigned>(std::ranges::find(table, item) - table.begin());
}

// The same without memcmp, which the sanitizers make slow.
unsigned index_in(const v1::Names& names, std::string_view text) {
  const auto matches = [&](std::string_view name) {
    return name.size() == text.size() && name[0] == text[0] && (name.size() == 1 || name == text);
  };
  return static_cast<unsigned>(std::ranges::find_if(names, matches) - names.begin());
}

bool same_literal(const Scalar& left, const Scalar& right) {
  if (left.kind != right.kind) return false;
  if (left.kind == Scalar::Kind::string) return left.text == right.text;
  if (left.kind != Scalar::Kind::real)
    return left.kind == Scalar::Kind::null || left.integer == right.integer;
  return std::bit_cast<std::uint64_t>(left.real) == std::bit_cast<std::uint64_t>(right.real) ||
         (std::isnan(left.real) && std::isnan(right.real));
}

class Encoder {
 public:
  explicit Encoder(std::string& bytes) : out_(bytes) {}

  void statement(const Statement& statement) {
    with_size([&] { body(statement); });
  }

  void sized_bytes(std::string_view bytes) {
    size(bytes.size());
    out_ += bytes;
  }

 private:
  void byte(std::uint64_t value) { out_ += static_cast<char>(value); }

  void varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) byte(value | 0x80);
    byte(value);
  }

  void low_bytes(std::uint64_t value, unsigned count) {
    for (unsigned i = 0; i < count; ++i) byte(value >> 8 * i);
  }

  void size(std::size_t value) {
    byte(std::min<std::size_t>(value, v1::long_size));
    if (value >= v1::long_size) varint(value);
  }

  // The size is known last. It gets one byte, and the rare long one is rotated into place.
  template <class Write>
  void with_size(const Write& write) {
    byte(v1::long_size);
    const std::ptrdiff_t start = std::ssize(out_);
    write();
    const std::ptrdiff_t end = std::ssize(out_);
    if (end - start < v1::long_size) {
      out_.begin()[start - 1] = static_cast<char>(end - start);
      return;
    }
    varint(static_cast<std::uint64_t>(end - start));
    std::rotate(out_.begin() + start, out_.begin() + end, out_.end());
  }

  void body(const Statement& statement) {
    const Operation& row = operation(statement.op);
    const bool stores =
        row.syntax == Syntax::reference || (statement.store != Store::discard && row.result != Hint::none);
    byte(static_cast<unsigned>(row.op) | (stores ? v1::stores : 0));
    if (stores) place(statement.target, statement.store == Store::concat ? v1::concatenates : 0);
    if (row.syntax == Syntax::call) callee({statement.call_kind, statement.callee});
    const std::size_t count = std::min<std::size_t>(statement.operands.size(), row.max_operands);
    if (row.min_operands != row.max_operands) byte(count);
    for (std::size_t i = 0; i < count; ++i) operand(row.parameter(i).role, statement.operands[i]);
  }

  void callee(const v1::Callee& called) {
    const unsigned index = index_in(v1::callees, called);
    if (index < v1::callees.size()) return byte(index);
    byte(v1::spelled_callee + static_cast<unsigned>(called.kind));
    sized_bytes(called.name);
  }

  void operand(Role role, const Operand& node) {
    switch (role) {
      case Role::value:
        return value(node);
      case Role::number: {
        const std::int64_t number = node.scalar.kind == Scalar::Kind::integer ? node.scalar.integer : 0;
        return varint(static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63));
      }
      case Role::script:
        return with_size([&] {
          for (const Statement& each : node.script) statement(each);
        });
      case Role::place:
      case Role::unset_place:
      case Role::write_place:
        return place(node.place, 0);
    }
  }

  void value(const Operand& node) {
    if (node.kind == Operand::Kind::place) return place(node.place, 0);
    if (node.kind != Operand::Kind::array) return scalar(node.scalar);
    tag_and_length(v1::array, node.elements.size());
    for (const Element& element : node.elements) {
      if (element.has_key) {
        byte(v1::keyed);
        scalar(element.key);
      }
      value(element.value);
    }
  }

  void tag_and_length(unsigned tag, std::size_t length) {
    byte(tag + std::min<std::size_t>(length, v1::sized));
    if (length >= v1::sized) size(length);
  }

  void scalar(const Scalar& node) {
    if (node.kind == Scalar::Kind::integer && small_integer(node.integer)) return;
#pragma GCC unroll 16
    for (unsigned i = 0; i < v1::constants.size(); ++i) {
      if (same_literal(node, v1::constants[i])) return byte(v1::constant + i);
    }
    if (node.kind == Scalar::Kind::string) return string(node.text);
    if (node.kind != Scalar::Kind::real) return wide_integer(node.integer);
    byte(v1::real);
    low_bytes(std::bit_cast<std::uint64_t>(node.real), 8);
  }

  bool small_integer(std::int64_t value) {
    constexpr std::int64_t positives = v1::small_negative - v1::small_integer;
    constexpr std::int64_t negatives = v1::constant - v1::small_negative;
    if (value < -negatives || value >= positives) return false;
    byte(static_cast<std::uint64_t>(value < 0 ? v1::small_negative + ~value : v1::small_integer + value));
    return true;
  }

  void wide_integer(std::int64_t value) {
    const auto magnitude = static_cast<std::uint64_t>(value < 0 ? ~value : value);
    const unsigned count = static_cast<unsigned>(std::bit_width(magnitude)) / 8 + 1;
    byte(v1::wide_integer + count - 1);
    low_bytes(static_cast<std::uint64_t>(value), count);
  }

  void string(std::string_view text) {
    if (const unsigned index = index_in(v1::words, text); index < v1::words.size()) {
      return byte(v1::word + index);
    }
    tag_and_length(v1::string, text.size());
    out_ += text;
  }

  void place(const Place& node, unsigned flag) {
    const auto count = static_cast<unsigned>(std::min(node.steps.size(), max_path_steps));
    const unsigned tag = flag | std::min(count, v1::counted_steps) << v1::steps_shift;
    if (node.name_source == nullptr) {
      name(tag, node.name, v1::variables);
    } else {
      byte(tag | v1::indirect_name);
      place(*node.name_source, 0);
    }
    if (count >= v1::counted_steps) byte(count);
    for (const Step& each : node.steps.first(count)) step(each);
  }

  void step(const Step& node) {
    if (node.kind == Step::Kind::key) return scalar(node.scalar);
    const unsigned tag = index_in(v1::step_kinds, node.kind) << v1::steps_shift;
    if (node.kind == Step::Kind::append) return byte(tag);
    name(tag, node.scalar.text, node.kind == Step::Kind::property ? v1::words : v1::variables);
  }

  void name(unsigned tag, std::string_view text, const v1::Names& names) {
    const unsigned index = index_in(names, text);
    byte(tag | index);
    if (index == v1::spelled_name) sized_bytes(text);
  }

  std::string& out_;
};

}  // namespace

std::string encode(std::span<const Statement> statements) {
  std::string bytes(1, format_version);
  for (const Statement& statement : statements) append_statement(statement, bytes);
  return bytes;
}

void append_statement(const Statement& statement, std::string& bytes) { Encoder(bytes).statement(statement); }

void append_body(std::string_view body, std::string& bytes) { Encoder(bytes).sized_bytes(body); }

}  // namespace zvfuzz
