// Checks as SARIF 2.1.0.
#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <filesystem>
#include <format>
#include <set>

#include "fuzz/cli/reports/reports.hpp"

namespace zvfuzz {
namespace {

namespace json = boost::json;

// Relative where it can be, as code scanning wants paths within the checkout.
std::string uri_of(const std::filesystem::path& file) {
  const std::filesystem::path relative = std::filesystem::relative(std::filesystem::absolute(file));
  const bool is_outside = relative.empty() || *relative.begin() == "..";
  std::string uri = is_outside ? "file://" : "";
  for (const unsigned char byte : (is_outside ? absolute(file).lexically_normal() : relative).string()) {
    const bool is_plain = std::isalnum(byte) != 0 || byte == '/' || byte == '-' || byte == '.' || byte == '_';
    uri += is_plain ? std::string(1, static_cast<char>(byte)) : std::format("%{:02X}", byte);
  }
  return uri;
}

json::object text(std::string_view content) { return {{"text", content}}; }

// In a message, square brackets would make a link and braces a placeholder.
json::object message(std::string content) {
  for (const auto& [special, escaped] : std::initializer_list<std::pair<const char*, const char*>>{
           {"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}}) {
    boost::replace_all(content, special, escaped);
  }
  return text(content);
}

json::object location_of(const ReportedFinding& finding) {
  json::object place;
  place["artifactLocation"] = json::object{{"uri", uri_of(finding.file)}};
  if (finding.line > 0) place["region"] = {{"startLine", finding.line}, {"snippet", text(finding.guilty)}};
  return {{"physicalLocation", place}};
}

json::object result_of(const ReportedFinding& finding) {
  json::object result{{"ruleId", finding.kind},
                      {"level", "error"},
                      {"message", message(finding.message)},
                      {"partialFingerprints", json::object{{"signature/v1", finding.signature}}},
                      {"properties", json::object{{"report", finding.explanation}}}};
  if (!finding.file.empty()) result["locations"].emplace_array().push_back(location_of(finding));
  return result;
}

}  // namespace

std::string to_sarif(const Checks& checks) {
  json::array results;
  json::array rules;
  json::array errors;
  std::set<std::string> kinds;
  for (const Check& check : checks.items) {
    if (!check.error.empty()) {
      errors.push_back({{"level", "error"}, {"message", message(check.name + ": " + check.error)}});
    }
    if (!check.finding) continue;
    results.push_back(result_of(*check.finding));
    if (const std::string& kind = check.finding->kind; kinds.insert(kind).second) {
      rules.push_back({{"id", kind}, {"shortDescription", text("zvfuzz finding: " + kind)}});
    }
  }
  json::object run;
  run["tool"].emplace_object()["driver"] = {
      {"name", "zvfuzz"}, {"version", ZVFUZZ_VERSION}, {"rules", rules}};
  run["invocations"].emplace_array().push_back(
      {{"executionSuccessful", errors.empty()}, {"toolExecutionNotifications", errors}});
  run["results"] = results;
  json::object log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].emplace_array().push_back(run);
  return json::serialize(log) + '\n';
}

}  // namespace zvfuzz
