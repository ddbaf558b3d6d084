// Builds values in the forms that extensions forget: shared, interned, immutable, holed, nested, referenced,
// cyclic, stringable, and ones that throw or change other arguments. fuzz/export/arguments.php has the
// classes.
#include "fuzz/php/calls/call_writer.hpp"
#include "fuzz/program/names.hpp"

namespace zvfuzz::calls {
namespace {

Operand text(std::string_view bytes) { return Operand::of(Scalar::of_string(bytes)); }
Operand number(std::int64_t value) { return Operand::of(Scalar::of_integer(value)); }

}  // namespace

Operand CallWriter::value(const Wanted& wanted) {
  const bool is_opaque = !wanted.classes.empty() || wanted.sorts == sort::resource;
  if (random_.percent(reuses_variables ? 95 : is_opaque ? 75 : 40)) {
    if (const std::optional<Place> found = find_variable(wanted)) return Operand::of(*found);
  }
  if (random_.one_in(12)) {
    if (const std::optional<Place> result = produce(wanted)) return Operand::of(*result);
  }
  if (depth_ >= max_depth) return Operand::of(scalars_.any());
  ++depth_;
  const Operand made = new_value(wanted);
  --depth_;
  return made;
}

Operand CallWriter::new_value(const Wanted& wanted) {
  unsigned chosen = 0;
  while ((chosen & wanted.sorts) == 0) {
    chosen = random_.among({sort::null, sort::boolean, sort::integer, sort::integer, sort::real, sort::string,
                            sort::string, sort::string, sort::string, sort::array, sort::array, sort::array,
                            sort::array, sort::object, sort::object, sort::resource, sort::callable});
  }
  switch (chosen) {
    case sort::string:
      return string();
    case sort::array:
      return array();
    case sort::object:
      return object(wanted);
    case sort::callable:
      return callback();
    case sort::resource:
      if (const auto own = random_.one_in(4) ? std::nullopt : produce({sort::resource}))
        return Operand::of(*own);
      return make(CallKind::function, "zv_stream", {text(scalars_.string())});
    default:
      return Operand::of(scalars_.of_sort(chosen));
  }
}

Place CallWriter::in_variable(const Operand& operand) {
  return operand.kind == Operand::Kind::place ? operand.place : make(Op::value, {operand}).place;
}

Operand CallWriter::string() {
  const Operand literal = text(scalars_.string());
  const unsigned choice = random_.below(20);
  if (choice < 9) return literal;
  if (choice < 16) return make(Op::value, {literal});
  if (choice < 18) return make(Op::zv_intern, {literal});
  if (choice == 18) return make(CallKind::construct, "ZvText", {literal});
  return random_.one_in(2) ? meddler() : make(CallKind::construct, "ZvThrower", {});
}

Operand CallWriter::array() {
  const Operand literal = array_literal(2);
  if (random_.one_in(5)) return literal;
  const Operand variable = make(random_.one_in(8) ? Op::zv_intern : Op::value, {literal});
  while (random_.percent(40)) reshape(variable.place);
  return variable;
}

Operand CallWriter::array_literal(unsigned levels) {
  const std::span<Element> elements =
      arena_.make<Element>(random_.among({0U, 1U, 1U, 2U, 2U, 3U, 3U, 5U, 9U}));
  const unsigned keyed = random_.among({0U, 0U, 50U, 100U});
  // Many functions give up at the first element of the wrong type.
  const unsigned only = random_.among({0U, 0U, 0U, sort::string, sort::integer});
  for (Element& each : elements) {
    each.has_key = random_.percent(keyed);
    if (each.has_key) each.key = scalars_.key();
    if (only != 0) {
      each.value = Operand::of(scalars_.of_sort(only));
    } else if (levels > 0 && random_.one_in(8)) {
      each.value = array_literal(levels - 1);
    } else {
      each.value = random_.one_in(8) ? value({}) : Operand::of(scalars_.any());
    }
  }
  return {.kind = Operand::Kind::array, .elements = elements};
}

void CallWriter::reshape(const Place& array) {
  const Operand whole = Operand::of(array);
  const Place part =
      element(array, {Step::Kind::key, random_.one_in(4) ? scalars_.key() : guess(array.name).key});
  std::int64_t size = 0;
  switch (random_.below(12)) {
    case 0:
    case 1:
      make(Op::value, {whole});
      return;
    case 2:
    case 3:
      return run(Op::unset, {Operand::of(part)});
    case 4:
    case 5:
      return run(random_.among({Op::next, Op::end}), {whole});
    case 6:
    case 7:
      if (const Operand alias = make(Op::reference, {Operand::of(part)}); random_.one_in(2))
        run(Op::unset, {alias});
      return;
    case 8:
      return assign(part, Op::reference, {whole});
    case 9:
      if (random_.one_in(3)) return assign(array, Op::zv_nest, {whole, number(random_.any_magnitude(200))});
      size = std::clamp<std::int64_t>(scalars_.compared().value_or(random_.any_magnitude(130)), 1, 1100);
      return run(Op::zv_fill, {whole, number(size), Operand::of(scalars_.key()), number(1)});
    default:
      return assign(random_.one_in(2) ? element(array, {}) : part, Op::value, {value({})});
  }
}

Operand CallWriter::object(const Wanted& wanted) {
  const bool is_any = wanted.classes.empty();
  const std::string_view name = is_any ? std::string_view() : random_.pick(wanted.classes);
  if (catalogue_.ancestors.contains(name) || random_.one_in(3)) {
    if (const std::optional<Place> own = produce({sort::object, wanted.classes})) return Operand::of(*own);
  }
  return is_any ? any_object() : stock_object(name);
}

Operand CallWriter::stock_object(std::string_view class_name) {
  const auto is_among = [&](std::initializer_list<std::string_view> names_of_classes) {
    return std::ranges::count(names_of_classes, class_name) > 0;
  };
  if (is_among({"Closure"})) return make(CallKind::function, "zv_closure", {callback()});
  if (is_among({"Stringable"})) return make(CallKind::construct, "ZvText", {text(scalars_.string())});
  if (is_among({"Throwable"})) return make(CallKind::construct, "Exception", {});
  if (is_among({"DateTimeInterface"}))
    return make(CallKind::construct, "DateTimeImmutable", {text("2001-02-03")});
  if (is_among({"DateTimeZone"})) return make(CallKind::construct, class_name, {text("UTC")});
  if (is_among({"DateInterval"})) return make(CallKind::construct, class_name, {text("P1D")});
  if (is_among({"JsonSerializable"})) return make(CallKind::construct, "ZvBox", {value({})});
  if (is_among({"IteratorAggregate"})) return make(CallKind::construct, "ArrayObject", {array()});
  if (is_among({"Traversable", "Iterator", "Generator"}) && (is_among({"Generator"}) || random_.one_in(2))) {
    return make(CallKind::function, "zv_generate",
                {array(), Operand::of(Scalar::of_bool(random_.one_in(3)))});
  }
  if (is_among({"Traversable", "Iterator", "ArrayAccess", "Countable"})) {
    return make(CallKind::construct, "ArrayIterator", {array()});
  }
  // One of the extension's own that nothing may make just now, or one that only its name is known of.
  const bool can_make =
      !catalogue_.ancestors.contains(class_name) && is_callee(CallKind::construct, class_name);
  return can_make ? make(CallKind::construct, class_name, {}) : Operand::of(Scalar{});
}

Operand CallWriter::any_object() {
  switch (random_.below(10)) {
    case 0:
      return stock_object(random_.among<std::string_view>({"Closure", "Traversable", "IteratorAggregate"}));
    case 1:
      return stock_object("Stringable");
    case 2:
    case 3:
      return make(CallKind::construct, random_.among<std::string_view>({"ZvBox", "ZvSleeper"}), {value({})});
    case 4:
      return random_.one_in(2) ? meddler() : make(CallKind::construct, "ZvThrower", {});
    default:
      const Operand plain = make(Op::to_object, {array_literal(1)});
      const Step property{Step::Kind::property, Scalar::of_string(scalars_.property_name())};
      if (random_.one_in(3))
        assign(element(plain.place, property), Op::value, {random_.one_in(2) ? plain : value({})});
      return plain;
  }
}

Operand CallWriter::callback() {
  if (random_.one_in(8)) return meddler();
  const Operand name = text(random_.among<std::string_view>(
      {"zv_first", "zv_first", "zv_last", "zv_wrap", "zv_order", "zv_label", "zv_throw"}));
  return random_.one_in(2) ? name : make(CallKind::function, "zv_closure", {name});
}

Operand CallWriter::meddler() {
  const std::optional<Place> victim = find_variable({sort::array | sort::string});
  return make(
      CallKind::construct, "ZvMeddler",
      {Operand::of(victim ? *victim : fresh_variable()), Operand::of(Scalar::of_bool(random_.one_in(2)))});
}

}  // namespace zvfuzz::calls
