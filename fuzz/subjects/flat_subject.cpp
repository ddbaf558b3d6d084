// Runs the statements that touch one key of one variable on an OrderedMap, with no stepper in between.
#include "fuzz/subjects/flat_subject.hpp"

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>

#include "fuzz/harness/subject.hpp"

namespace zvfuzz {
namespace {

using Item = OrderedMap::Item;

bool is_item(const Scalar& scalar) {
  return scalar.kind == Scalar::Kind::integer || scalar.kind == Scalar::Kind::string;
}
bool is_item(const Operand& operand) {
  return operand.kind == Operand::Kind::scalar && is_item(operand.scalar);
}
bool is_variable(const Operand& operand) {
  return operand.kind == Operand::Kind::place && operand.place.name_source == nullptr &&
         operand.place.steps.empty();
}
bool is_element(const Place& place) {
  return place.name_source == nullptr && place.steps.size() == 1 && place.steps[0].kind == Step::Kind::key &&
         is_item(place.steps[0].scalar);
}
bool is_element(const Operand& operand) {
  return operand.kind == Operand::Kind::place && is_element(operand.place);
}

Item to_item(const Scalar& scalar) {
  return scalar.kind == Scalar::Kind::integer ? Item(scalar.integer) : Item(std::string(scalar.text));
}

Item to_key(Item item) {
  const std::string* const text = std::get_if<std::string>(&item);
  std::int64_t number = 0;
  if (text != nullptr) std::from_chars(text->data(), text->data() + text->size(), number);
  return text != nullptr && std::to_string(number) == *text ? Item(number) : item;
}

Item key_of(const Place& element) { return to_key(to_item(element.steps[0].scalar)); }

Summary summarise(const Item& item) {
  const std::string* const text = std::get_if<std::string>(&item);
  return text != nullptr ? Summary::of_string(*text)
                         : Summary::of_scalar(Cell::of_integer(std::get<std::int64_t>(item)));
}

Summary summarise(bool truth) { return Summary::of_scalar(Cell::of_bool(truth)); }

class FlatSubject final : public Subject {
 public:
  explicit FlatSubject(MapFactory make_map) : make_map_(make_map) {}

  [[nodiscard]] Capabilities capabilities() const override { return {}; }

  [[nodiscard]] bool supports(const Statement& statement) const override {
    const std::span<const Operand> operands = statement.operands;
    if (statement.store != Store::discard) {
      return statement.store == Store::assign && statement.op == Op::value && is_element(statement.target) &&
             is_item(operands[0]);
    }
    switch (statement.op) {
      case Op::value:
      case Op::isset:
      case Op::unset:
        return is_element(operands[0]);
      case Op::array_key_exists:
        return is_item(operands[0]) && is_variable(operands[1]);
      case Op::count:
      case Op::zv_iterate:
      case Op::zv_add:
      case Op::zv_clear:
      case Op::zv_reserve:
      case Op::zv_compact:
      case Op::zv_fill:
      case Op::zv_drain:
        return is_variable(operands[0]) &&
               std::ranges::all_of(operands.subspan(1),
                                   [](const Operand& operand) { return is_item(operand); });
      default:
        return false;
    }
  }

  void start(std::span<const Statement> /*statements*/) override { variables_.clear(); }
  void drop_roots(Observation& /*seen*/) override { variables_.clear(); }
  void finish() override {}

  void execute(const Statement& statement, Observation& seen) override {
    const std::span<const Operand> operands = statement.operands;
    if (statement.store == Store::assign) {
      const Item value = to_item(operands[0].scalar);
      create(statement.target.name, seen).set(key_of(statement.target), value);
      seen.result = summarise(value);
    } else if (operation(statement.op).parameter(0).role == Role::write_place) {
      change(statement, create(operands[0].place.name, seen), seen);
    } else {
      look_up(statement, seen);
    }
  }

  void report_roots(HeapReport& report) override {
    strings_.clear();
    report.root(RootKind::variables, 0, Cell::of_block(Type::array, this));
  }

  BlockFacts describe(Cell block, HeapReport& report) override {
    if (block.is(Type::string)) return {.text = *block.block<const std::string>()};
    if (block == Cell::of_block(Type::array, this)) {
      for (const auto& [name, map] : variables_)
        report.entry(to_cell(name), Cell::of_block(Type::array, map.get()));
    } else {
      block.block<const OrderedMap>()->for_each(
          [&](const Item& key, const Item& value) { report.entry(to_cell(key), to_cell(value)); });
    }
    return {};
  }

 private:
  OrderedMap* reach(std::string_view name, Observation& seen) {
    const auto found = variables_.find(name);
    if (found == variables_.end()) return nullptr;
    seen.table = {.count = static_cast<std::uint32_t>(found->second->size()), .form = 1};
    return found->second.get();
  }

  OrderedMap& create(std::string_view name, Observation& seen) {
    OrderedMap* const map = reach(name, seen);
    return map != nullptr ? *map : *variables_.emplace(name, make_map_()).first->second;
  }

  void look_up(const Statement& statement, Observation& seen) {
    const Place& place = statement.operands.back().place;
    OrderedMap* const map = reach(place.name, seen);
    if (statement.op == Op::unset) {
      if (map != nullptr) map->erase(key_of(place));
    } else if (!place.steps.empty()) {
      const std::optional<Item> value = map != nullptr ? map->find(key_of(place)) : std::nullopt;
      const Summary read = value ? summarise(*value) : Summary{Type::null};
      seen.result = statement.op == Op::isset ? summarise(value.has_value()) : read;
    } else if (map == nullptr) {
      seen.outcome = Outcome::error;
    } else if (statement.op == Op::count) {
      seen.result = summarise(Item(static_cast<std::int64_t>(map->size())));
    } else if (statement.op == Op::array_key_exists) {
      seen.result = summarise(map->find(to_key(to_item(statement.operands[0].scalar))).has_value());
    } else {
      iterate(*map, seen);
    }
  }

  static void iterate(const OrderedMap& map, Observation& seen) {
    std::vector<std::pair<Summary, Summary>> elements;
    map.for_each(
        [&](const Item& key, const Item& value) { elements.emplace_back(summarise(key), summarise(value)); });
    for (int direction = 0; direction < 2; ++direction) {
      for (const auto& [key, value] : elements) seen.visited = fold(fold(seen.visited, key), value);
      std::ranges::reverse(elements);
    }
  }

  static void change(const Statement& statement, OrderedMap& map, Observation& seen) {
    const std::span<const Operand> operands = statement.operands;
    if (statement.op == Op::zv_add) {
      const Item key = to_key(to_item(operands[1].scalar));
      const bool is_new = !map.find(key);
      if (is_new) map.set(key, to_item(operands[2].scalar));
      seen.result = summarise(is_new);
    } else if (statement.op == Op::zv_clear) {
      map.clear();
    } else if (statement.op == Op::zv_reserve) {
      map.reserve(static_cast<std::size_t>(operands[1].scalar.integer));
    } else if (statement.op == Op::zv_compact) {
      map.compact();
    } else {
      fill_or_drain(statement, map);
    }
  }

  static void fill_or_drain(const Statement& statement, OrderedMap& map) {
    const std::span<const Operand> operands = statement.operands;
    const Scalar& first = operands[2].scalar;
    const bool has_prefix = first.kind == Scalar::Kind::string;
    std::int64_t number = has_prefix ? 0 : first.integer;
    for (std::int64_t i = 0; i < operands[1].scalar.integer; ++i) {
      const Item key = has_prefix ? to_key(std::string(first.text) + std::to_string(number)) : Item(number);
      if (statement.op == Op::zv_drain) {
        map.erase(key);
      } else {
        map.set(key, operands.size() > 4 ? to_item(operands[4].scalar) : Item(i));
      }
      if (__builtin_add_overflow(number, operands[3].scalar.integer, &number)) break;
    }
  }

  // A map may hand out temporaries, so a snapshot's strings are copies.
  Cell to_cell(const Item& item) {
    const std::string* const text = std::get_if<std::string>(&item);
    return text != nullptr ? Cell::of_block(Type::string, &strings_.emplace_back(*text))
                           : Cell::of_integer(std::get<std::int64_t>(item));
  }

  MapFactory make_map_;
  std::map<std::string, std::unique_ptr<OrderedMap>, std::less<>> variables_;
  std::deque<std::string> strings_;
};

}  // namespace

std::unique_ptr<Subject> make_flat_subject(MapFactory make_map) {
  return std::make_unique<FlatSubject>(make_map);
}

}  // namespace zvfuzz
