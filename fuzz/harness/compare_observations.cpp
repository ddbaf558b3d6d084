// Says what differs between two observations of one statement.
#include "fuzz/harness/compare_observations.hpp"

#include <algorithm>

#include "fuzz/program/printer.hpp"

namespace zvfuzz {
namespace {

Finding difference(std::string topic, std::string message, std::string expected, std::string actual) {
  return {Kind::mismatch, std::move(topic), std::move(message), std::move(expected), std::move(actual)};
}

std::string describe_outcome(const Observation& seen) {
  const std::string reason = seen.reason.empty() ? "" : ": " + std::string(seen.reason);
  switch (seen.outcome) {
    case Outcome::done:
      return seen.failures.empty() ? "no Error" : "out of memory in a destructor";
    case Outcome::error:
      return "an Error" + reason;
    case Outcome::skipped:
      return "skipped" + reason;
    default:
      return "out of memory";
  }
}

std::string describe_nodes(const std::vector<std::uint32_t>& nodes) {
  std::string list = nodes.empty() ? "none" : "Node";
  for (const std::uint32_t node : nodes) list += " #" + std::to_string(node);
  return list;
}

Finding output_mismatch(std::string_view expected, std::string_view actual) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(expected, actual).in1 - expected.begin());
  const std::string_view shared = expected.substr(0, same);
  const std::size_t line_start = shared.rfind('\n') + 1;
  const auto line = [&](std::string_view text) {
    constexpr std::size_t longest = 80;
    text.remove_prefix(std::max(line_start, same - std::min(same, longest / 2)));
    return quote_as_dump(text.substr(0, std::min(text.find('\n'), longest)));
  };
  return difference("output",
                    "var_dump differs at line " + std::to_string(std::ranges::count(shared, '\n') + 1),
                    line(expected), line(actual));
}

}  // namespace

std::optional<Finding> compare_observations(const Observation& expected, const Observation& actual,
                                            const Capabilities& capabilities, bool any_order) {
  if (expected.outcome != actual.outcome || expected.failures != actual.failures) {
    return difference("outcome", "the statement ends differently", describe_outcome(expected),
                      describe_outcome(actual));
  }
  if (expected.result != actual.result) {
    return difference("result", "the result differs", describe(expected.result), describe(actual.result));
  }
  if (any_order ? !std::ranges::is_permutation(expected.destructed, actual.destructed)
                : expected.destructed != actual.destructed) {
    return difference("destructors", "the destructors that ran differ", describe_nodes(expected.destructed),
                      describe_nodes(actual.destructed));
  }
  if (capabilities.touched && expected.touched != actual.touched) {
    return difference("value", "the changed place holds another value", describe(expected.touched),
                      describe(actual.touched));
  }
  if (capabilities.touched && expected.container != actual.container) {
    return difference("count", "the changed array differs", describe(expected.container),
                      describe(actual.container));
  }
  if (expected.visited != actual.visited) {
    return difference("order", "a loop visits other elements, or in another order",
                      "digest " + std::to_string(expected.visited),
                      "digest " + std::to_string(actual.visited));
  }
  if (capabilities.resources && expected.closed_resources != actual.closed_resources) {
    return difference("resource", "the number of resources closed differs",
                      std::to_string(expected.closed_resources), std::to_string(actual.closed_resources));
  }
  if (capabilities.output && expected.output != actual.output)
    return output_mismatch(expected.output, actual.output);
  return std::nullopt;
}

}  // namespace zvfuzz
