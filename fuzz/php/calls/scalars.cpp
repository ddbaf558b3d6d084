// Draws scalars. libFuzzer's byte mutation brings in the dictionary and the operands of comparisons.
#include "fuzz/php/calls/scalars.hpp"

#include "fuzz/program/names.hpp"

namespace zvfuzz::calls {
namespace {

// Making a swarm costs more than a mutation, and only its choice of literals matters here.
const Swarm& any_swarm(Random& random) {
  static const std::vector<Swarm> swarms = [] {
    std::vector<Swarm> made;
    for (Random fixed(1); made.size() < 64;) made.emplace_back(*find_profile("all"), fixed);
    return made;
  }();
  return random.pick(swarms);
}

}  // namespace

Scalars::Scalars(const Catalogue& catalogue, Arena& arena, Random& random, ByteMutator mutate_bytes)
    : catalogue_(catalogue),
      arena_(arena),
      random_(random),
      mutate_bytes_(mutate_bytes),
      literals_(arena, random, any_swarm(random)) {}

Scalar Scalars::of_sort(unsigned wanted) {
  switch (wanted) {
    case sort::boolean:
      return literals_.of_type(Hint::boolean);
    case sort::integer:
      return Scalar::of_integer(integer());
    case sort::real:
      return literals_.of_type(Hint::real);
    case sort::string:
      return Scalar::of_string(string());
    default:
      return {};
  }
}

Scalar Scalars::any() {
  return of_sort(random_.among({sort::null, sort::boolean, sort::real, sort::integer, sort::integer,
                                sort::string, sort::string, sort::string, sort::string}));
}

Scalar Scalars::key() {
  if (has_own_words() && random_.one_in(5)) return Scalar::of_string(random_.pick(callee->words));
  if (random_.one_in(2)) return Scalar::of_string(string());
  return Scalar::of_integer(random_.one_in(6) ? integer() : random_.below(4));
}

std::optional<std::int64_t> Scalars::compared() {
  if (callee == nullptr || !random_.one_in(4)) return std::nullopt;
  for (int tries = 0; tries < 24; ++tries) {
    const std::int64_t constant = callee->compared[random_.below(callee->compared.size())];
    if (constant != 0) return wrapping_sum(constant, random_.among({0, 0, 0, -1, 1}));
  }
  return std::nullopt;
}

std::int64_t Scalars::integer() {
  if (const std::optional<std::int64_t> constant = compared()) return *constant;
  const std::vector<std::int64_t>& constants = catalogue_.constants;
  if (!constants.empty() && random_.one_in(4)) {
    return random_.pick(constants) | (random_.one_in(3) ? random_.pick(constants) : 0);
  }
  if (random_.one_in(8)) return literals_.of_type(Hint::integer).integer;
  return random_.one_in(6) ? literals_.size(1100) : random_.between(-2, 8);
}

std::string_view Scalars::string() {
  const unsigned choice = random_.below(10);
  // It may be a length or a byte.
  if (const std::int64_t constant = choice >= 6 ? compared().value_or(0) : 0;
      constant > 0 && constant < 2000) {
    std::string text(literals_.string());
    if (constant < 256 && random_.one_in(2)) {
      text.insert(random_.among<std::size_t>({0, text.size()}), 1, static_cast<char>(constant));
    } else {
      text.resize(static_cast<std::size_t>(constant), 'x');
    }
    return arena_.copy(text);
  }
  if (choice < 2 && has_own_words() && !random_.one_in(3)) return random_.pick(callee->words);
  if (choice < 2 && !catalogue_.words.empty()) return random_.pick(catalogue_.words);
  if (choice == 2 && !catalogue_.samples.empty()) {
    const std::string_view sample = random_.pick(catalogue_.samples);
    return random_.one_in(2) ? arena_.copy(sample) : mutated(sample);
  }
  if (choice == 3) return random_.one_in(2) ? mutated({}) : phrase();
  return literals_.string();
}

// What a hand-written parser looks for: a known word, separators, and more.
std::string_view Scalars::phrase() {
  constexpr std::string_view separators = " ,;:=./\\|-_%$#@&*+?!<>()[]{}'\"\n\t";
  std::string text;
  for (auto parts = random_.between(1, 3); parts > 0; --parts) {
    if (!random_.one_in(4)) text += string();
    text += separators[random_.below(separators.size())];
  }
  if (random_.one_in(2)) text += literals_.string();
  return arena_.copy(text);
}

std::string_view Scalars::property_name() {
  const std::string_view word = string();
  return is_identifier(word) ? word : random_.among<std::string_view>({"a", "b", "value"});
}

Scalar Scalars::changed(const Scalar& original) {
  if (random_.one_in(16)) return any();
  if (original.kind == Scalar::Kind::string) {
    if (random_.one_in(6)) return literals_.near(original);
    return Scalar::of_string(random_.one_in(5) ? string() : mutated(original.text));
  }
  if (original.kind != Scalar::Kind::integer) return any();
  if (random_.one_in(2)) return Scalar::of_integer(integer());
  if (random_.one_in(2)) return literals_.near(original);
  Scalar result = original;
  mutate_bytes_(reinterpret_cast<std::uint8_t*>(&result.integer), sizeof result.integer,
                sizeof result.integer);
  return result;
}

std::string_view Scalars::mutated(std::string_view text) {
  constexpr std::size_t room_to_grow = 64;
  const std::span<char> buffer = arena_.make<char>(text.size() + room_to_grow);
  std::ranges::copy(text, buffer.begin());
  return {buffer.data(),
          mutate_bytes_(reinterpret_cast<std::uint8_t*>(buffer.data()), text.size(), buffer.size())};
}

}  // namespace zvfuzz::calls
