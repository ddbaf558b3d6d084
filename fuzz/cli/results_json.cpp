// Results as JSON. Boost.JSON is compiled into this file, and stays in it.
#include <boost/json/src.hpp>

#include "fuzz/cli/results.hpp"

namespace zvfuzz {
namespace {

namespace json = boost::json;

json::object to_object(const TargetResult& it) {
  return {{"name", it.name},
          {"executions", it.executions},
          {"operations", it.operations},
          {"seconds", it.seconds},
          {"bulk_elements", it.bulk_elements},
          {"excused", it.excused},
          {"edges", it.edges},
          {"features", it.features}};
}

json::object to_object(const FindingResult& it) {
  return {{"kind", it.kind},        {"signature", it.signature},   {"message", it.message},
          {"input", it.input},      {"program", it.program},       {"original", it.original},
          {"report", it.report},    {"reproduced", it.reproduced}, {"count", it.count},
          {"function", it.function}};
}

json::object to_object(const FunctionResult& it) {
  return {{"name", it.name}, {"calls", it.calls}, {"parsed", it.parsed}, {"cut_short", it.cut_short}};
}

json::object to_object(const Trial& it) {
  return {{"found", !it.kind.empty()}, {"seconds", it.seconds}, {"kind", it.kind}};
}

json::object to_object(const FaultResult& it);

json::array to_array(const auto& items) {
  json::array array;
  for (const auto& item : items) array.push_back(to_object(item));
  return array;
}

json::object median_and_trials(const std::vector<Trial>& trials) {
  json::object object = to_object(median(trials));
  object["trials"] = to_array(trials);
  return object;
}

json::object to_object(const FaultResult& it) {
  json::object object = median_and_trials(it.guided);
  object["name"] = it.name;
  object["target"] = it.target;
  if (!it.plain.empty()) object["plain"] = median_and_trials(it.plain);
  return object;
}

}  // namespace

std::string to_json(const RunSummary& summary) {
  json::object ignored;
  for (const auto& [signature, count] : summary.ignored) ignored[signature] = count;
  return json::serialize(json::object{{"targets", to_array(summary.targets)},
                                      {"findings", to_array(summary.findings)},
                                      {"functions", to_array(summary.functions)},
                                      {"limits", json::value_from(summary.limits)},
                                      {"ignored", ignored},
                                      {"seed", summary.seed},
                                      {"interrupted", summary.interrupted}}) +
         '\n';
}

std::string to_json(std::span<const FaultResult> faults) {
  json::object object;
  object["faults"] = to_array(faults);
  return json::serialize(object) + '\n';
}

}  // namespace zvfuzz
