// Checks as JUnit XML.
#include <boost/property_tree/xml_parser.hpp>
#include <format>
#include <sstream>

#include "fuzz/cli/reports/reports.hpp"

namespace zvfuzz {

std::string to_junit(const Checks& checks) {
  boost::property_tree::ptree document;
  auto& suite = document.add("testsuites.testsuite", "");
  double seconds = 0;
  for (const Check& check : checks.items) {
    auto& test = suite.add("testcase", "");
    test.put("<xmlattr>.classname", "zvfuzz." + checks.command);
    test.put("<xmlattr>.name", check.name);
    test.put("<xmlattr>.time", std::format("{:.3f}", check.seconds));
    seconds += check.seconds;
    if (check.finding) {
      test.put("failure", check.finding->explanation);
      test.put("failure.<xmlattr>.type", check.finding->kind);
      test.put("failure.<xmlattr>.message", check.finding->message);
    }
    if (!check.error.empty()) test.put("error.<xmlattr>.message", check.error);
    if (!check.detail.empty()) test.put("system-out", check.detail);
  }
  suite.put("<xmlattr>.name", "zvfuzz " + checks.command);
  suite.put("<xmlattr>.tests", checks.items.size());
  suite.put("<xmlattr>.failures", checks.findings());
  suite.put("<xmlattr>.errors", checks.errors());
  suite.put("<xmlattr>.time", std::format("{:.3f}", seconds));

  std::ostringstream text;
  boost::property_tree::write_xml(text, document,
                                  boost::property_tree::xml_writer_settings<std::string>(' ', 2));
  return std::move(text).str();
}

}  // namespace zvfuzz
