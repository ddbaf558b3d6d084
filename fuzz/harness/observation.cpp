// Making, comparing and describing summaries.
#include "fuzz/harness/observation.hpp"

#include <algorithm>
#include <cmath>

#include "fuzz/program/printer.hpp"

namespace zvfuzz {
namespace {

std::uint64_t mix(std::uint64_t digest, std::uint64_t word) {
  return std::rotl((digest ^ word) * 0x9e3779b97f4a7c15, 29) + 1;
}

std::array<std::uint64_t, 2> words(const Summary& summary) {
  return std::bit_cast<std::array<std::uint64_t, 2>>(summary.text);
}

}  // namespace

std::string_view name(Type type) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Type::memory) + 1> names{
      "nothing", "null",   "bool",     "int",       "float", "string",
      "array",   "object", "resource", "reference", "memory"};
  return names[static_cast<std::size_t>(type)];
}

Summary Summary::of_scalar(Cell scalar) {
  if (scalar.is_nullish()) return {scalar.type};
  // Machines may differ in a NAN's sign and payload.
  return {scalar.type,
          scalar.is(Type::real) && std::isnan(scalar.real()) ? Cell::of_real(NAN).bits : scalar.bits};
}

Summary Summary::of_string(std::string_view bytes) {
  // An append changes the end, and the final audit compares the middle.
  constexpr std::size_t tail_size = 32;
  Summary summary{Type::string, bytes.size()};
  const std::size_t head = std::min(bytes.size(), summary.text.size());
  // Not memcpy, which the sanitizers intercept.
  std::array<std::uint64_t, 2> start{};
  for (std::size_t i = 0; i < head; ++i)
    start[i / 8] |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << i % 8 * 8;
  static_assert(std::endian::native == std::endian::little);
  summary.text = std::bit_cast<decltype(summary.text)>(start);
  for (const char byte : bytes.substr(bytes.size() - std::min(bytes.size() - head, tail_size))) {
    summary.tail = mix(summary.tail, static_cast<unsigned char>(byte));
  }
  return summary;
}

Summary Summary::of_object(std::string_view class_name) {
  Summary summary = of_string(class_name);
  summary.type = Type::object;
  return summary;
}

// Word by word, as memcmp is intercepted and slow under the sanitizers.
bool Summary::operator==(const Summary& other) const {
  return type == other.type && bits == other.bits && tail == other.tail &&
         words(*this)[0] == words(other)[0] && words(*this)[1] == words(other)[1];
}

std::uint64_t fold(std::uint64_t digest, const Summary& summary) {
  digest = mix(digest + static_cast<std::uint64_t>(summary.type), summary.bits);
  return mix(mix(digest ^ summary.tail, words(summary)[0]), words(summary)[1]);
}

std::string describe(const Summary& summary) {
  const std::string_view text(summary.text.data(), std::min<std::size_t>(summary.bits, summary.text.size()));
  const Cell cell{summary.bits, summary.type};
  switch (summary.type) {
    case Type::null:
      return "NULL";
    case Type::boolean:
      return summary.bits != 0 ? "bool(true)" : "bool(false)";
    case Type::integer:
      return "int(" + std::to_string(cell.integer()) + ")";
    case Type::real:
      return "float(" + print(Scalar{.kind = Scalar::Kind::real, .real = cell.real()}) + ")";
    case Type::string:
      return "string(" + std::to_string(summary.bits) + ") " + quote_as_dump(text) +
             (text.size() < summary.bits ? "..." : "");
    case Type::array:
      return "array(" + std::to_string(summary.bits) + ")";
    case Type::object:
      return "object(" + std::string(text) + ")";
    case Type::resource:
      return summary.bits != 0 ? "resource" : "closed resource";
    default:
      return std::string(name(summary.type));
  }
}

void Observation::clear() {
  outcome = Outcome::done;
  reason = {};
  result = {};
  touched = {};
  container = {};
  visited = bulk_elements = closed_resources = 0;
  output.clear();
  destructed.clear();
  failures.clear();
  broken.clear();
  table = {};
}

}  // namespace zvfuzz
