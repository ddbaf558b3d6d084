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
bool is_variable(const Place& place) { return place.name_source == nullptr && place.steps.empty(); }
bool is_variable(const Operand& operand) {
  return operand.kind == Operand::Kind::place && is_variable(operand.place);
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

bool is_append(const Place& place) {
  return place.name_source == nullptr && place.steps.size() == 1 && place.steps[0].kind == Step::Kind::append;
}

bool is_flat_literal(const Operand& operand) {
  return operand.kind == Operand::Kind::array &&
         std::ranges::all_of(operand.elements, [](const Element& element) {
           return is_item(element.value) && (!element.has_key || is_item(element.key));
         });
}

bool is_flat_assignment(const Place& target, const Operand& source) {
  if (is_element(target) || is_append(target)) return is_item(source);
  return is_variable(target) && (is_variable(source) || is_flat_literal(source));
}

// A PHP array: the map under test, and the key that the next append takes.
struct Table {
  static constexpr std::int64_t no_integer_key_yet = INT64_MIN;

  std::unique_ptr<OrderedMap> map;  // none if the variable is null
  std::int64_t next_key = no_integer_key_yet;

  void set(const Item& key, const Item& value) {
    map->set(key, value);
    const std::int64_t* const number = std::get_if<std::int64_t>(&key);
    if (number != nullptr && *number >= next_key) next_key = *number == INT64_MAX ? INT64_MAX : *number + 1;
  }

  // With no key it appends, and fails if the largest key is taken.
  bool store(const Scalar* key, const Item& value) {
    if (key == nullptr && next_key == INT64_MAX && map->find(next_key)) return false;
    set(key != nullptr ? to_key(to_item(*key)) : Item(next_key == no_integer_key_yet ? 0 : next_key), value);
    return true;
  }
};

class FlatSubject final : public Subject {
 public:
  FlatSubject(MapFactory factory, HeapGauge gauge)
      : factory_(factory), gauge_(gauge), bulk_limit_(factory()->bulk_limit()) {}

  [[nodiscard]] Capabilities capabilities() const override { return {.live_blocks = true}; }

  [[nodiscard]] bool supports(const Statement& statement) const override {
    const std::span<const Operand> operands = statement.operands;
    if (statement.store != Store::discard) {
      return statement.store == Store::assign && statement.op == Op::value &&
             is_flat_assignment(statement.target, operands[0]);
    }
    switch (statement.op) {
      case Op::value:
      case Op::isset:
      case Op::unset:
        return is_element(operands[0]);
      case Op::array_key_exists:
        return is_item(operands[0]) && is_variable(operands[1]);
      case Op::zv_fill:
      case Op::zv_drain:
        if (operands[1].scalar.integer > bulk_limit_) return false;
        [[fallthrough]];
      case Op::count:
      case Op::zv_iterate:
      case Op::zv_add:
      case Op::zv_clear:
      case Op::zv_reserve:
      case Op::zv_compact:
        return is_variable(operands[0]) &&
               std::ranges::all_of(operands.subspan(1),
                                   [](const Operand& operand) { return is_item(operand); });
      default:
        return false;
    }
  }

  void start(std::span<const Statement> /*statements*/) override {
    variables_.clear();
    history_.clear();
    leaked_ = 0;
    if (gauge_ != nullptr) used_at_start_ = gauge_();
  }

  void execute(const Statement& statement, Observation& seen) override {
    history_.push_back(&statement);
    run(statement, seen);
  }

  void drop_roots(Observation& /*seen*/) override {
    variables_.clear();
    strings_.clear();
    if (gauge_ != nullptr && gauge_() != used_at_start_) measure_leak();
  }

  void finish() override {}

  void report_roots(HeapReport& report) override {
    strings_.clear();
    report.root(RootKind::variables, 0, Cell::of_block(Type::array, this));
  }

  void report_live_blocks(HeapReport& report) override {
    if (leaked_ > 0) report.live_block(Cell::of_block(Type::memory, &leaked_));
  }

  BlockFacts describe(Cell block, HeapReport& report) override {
    if (block.is(Type::memory)) return {.size = leaked_};
    if (block.is(Type::string)) return {.text = *block.block<const std::string>()};
    if (block == Cell::of_block(Type::array, this)) {
      for (const auto& [name, table] : variables_) {
        report.entry(to_cell(name), table.map ? Cell::of_block(Type::array, &table) : Cell::null());
      }
    } else {
      block.block<const Table>()->map->for_each(
          [&](const Item& key, const Item& value) { report.entry(to_cell(key), to_cell(value)); });
    }
    return {};
  }

 private:
  // A pool or a cache grows the first time round too, and so do the harness's buffers. Only a leak does so
  // again.
  void measure_leak() {
    const std::size_t before = gauge_();
    for (Observation ignored; const Statement* statement : history_) run(*statement, ignored);
    variables_.clear();
    leaked_ = std::max(before, gauge_()) - before;
  }

  void run(const Statement& statement, Observation& seen) {
    if (statement.store == Store::assign && is_variable(statement.target)) {
      assign_variable(statement.target.name, statement.operands[0], seen);
    } else if (statement.store == Store::assign) {
      assign_element(statement.target, to_item(statement.operands[0].scalar), seen);
    } else if (operation(statement.op).parameter(0).role == Role::write_place) {
      change(statement, create(statement.operands[0].place.name, seen), seen);
    } else {
      look_up(statement, seen);
    }
  }

  Table* reach(std::string_view name, Observation& seen) {
    const auto found = variables_.find(name);
    if (found == variables_.end() || !found->second.map) return nullptr;
    seen.table = {.count = static_cast<std::uint32_t>(found->second.map->size()), .form = 1};
    return &found->second;
  }

  Table& create(std::string_view name, Observation& seen) {
    Table* const table = reach(name, seen);
    return table != nullptr ? *table : variables_[std::string(name)] = {factory_()};
  }

  void assign_variable(std::string_view name, const Operand& source, Observation& seen) {
    Table table;
    if (source.kind == Operand::Kind::array) {
      table.map = factory_();
      for (const Element& element : source.elements) {
        const Item value = to_item(element.value.scalar);
        if (!table.store(element.has_key ? &element.key : nullptr, value)) {
          seen.outcome = Outcome::error;
          return;
        }
      }
    } else if (const Table* const original = reach(source.place.name, seen)) {
      table = {original->map->copy(), original->next_key};
    }
    seen.result = table.map ? Summary::of_array(table.map->size()) : Summary{Type::null};
    variables_[std::string(name)] = std::move(table);
  }

  void assign_element(const Place& target, const Item& value, Observation& seen) {
    if (create(target.name, seen).store(is_append(target) ? nullptr : &target.steps[0].scalar, value)) {
      seen.result = summarise(value);
    } else {
      seen.outcome = Outcome::error;
    }
  }

  void look_up(const Statement& statement, Observation& seen) {
    const Place& place = statement.operands.back().place;
    const Table* const table = reach(place.name, seen);
    OrderedMap* const map = table != nullptr ? table->map.get() : nullptr;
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

  static void change(const Statement& statement, Table& table, Observation& seen) {
    const std::span<const Operand> operands = statement.operands;
    OrderedMap& map = *table.map;
    if (statement.op == Op::zv_add) {
      const Item key = to_key(to_item(operands[1].scalar));
      const bool is_new = !map.find(key);
      if (is_new) table.set(key, to_item(operands[2].scalar));
      seen.result = summarise(is_new);
    } else if (statement.op == Op::zv_clear) {
      map.clear();
      table.next_key = Table::no_integer_key_yet;
    } else if (statement.op == Op::zv_reserve) {
      map.reserve(static_cast<std::size_t>(operands[1].scalar.integer));
    } else if (statement.op == Op::zv_compact) {
      map.compact();
    } else {
      fill_or_drain(statement, table);
    }
  }

  static void fill_or_drain(const Statement& statement, Table& table) {
    const std::span<const Operand> operands = statement.operands;
    const Scalar& first = operands[2].scalar;
    const bool has_prefix = first.kind == Scalar::Kind::string;
    std::int64_t number = has_prefix ? 0 : first.integer;
    for (std::int64_t i = 0; i < operands[1].scalar.integer; ++i) {
      const Item key = has_prefix ? to_key(std::string(first.text) + std::to_string(number)) : Item(number);
      if (statement.op == Op::zv_drain) {
        table.map->erase(key);
      } else {
        table.set(key, operands.size() > 4 ? to_item(operands[4].scalar) : Item(i));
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

  MapFactory factory_;
  HeapGauge gauge_;
  std::int64_t bulk_limit_;
  std::map<std::string, Table, std::less<>> variables_;
  std::deque<std::string> strings_;
  std::vector<const Statement*> history_;
  std::size_t used_at_start_ = 0;
  std::size_t leaked_ = 0;  // bytes
};

}  // namespace

std::unique_ptr<Subject> make_flat_subject(MapFactory factory, HeapGauge gauge) {
  return std::make_unique<FlatSubject>(factory, gauge);
}

}  // namespace zvfuzz
