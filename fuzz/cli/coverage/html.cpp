// Puts a coverage report, as JSON, into the page that draws it.
#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <format>

#include "fuzz/cli/coverage/coverage.hpp"
#include "fuzz/cli/engine.hpp"
#include "fuzz/program/operations.hpp"

namespace zvfuzz {
namespace {

namespace json = boost::json;

json::array array_of(const auto& items) { return json::array(items.begin(), items.end()); }

json::object to_json(const Tally& tally) {
  const auto share = [](const Share& it) {
    return json::object{{"reached", it.reached}, {"total", it.total}};
  };
  return {{"lines", share(tally.lines)}, {"branches", share(tally.branches)}};
}

json::object to_json(const std::string& path, const FileCoverage& file) {
  json::array lines;
  for (const SourceLine& line : file.lines) {
    json::object object{{"text", line.text}};
    if (line.runs) object["runs"] = *line.runs;
    if (!line.branches.empty()) object["branches"] = array_of(line.branches);
    if (line.is_misuse_trap()) object["trap"] = true;
    lines.push_back(std::move(object));
  }
  return {{"path", path}, {"tally", to_json(file.tally)}, {"lines", std::move(lines)}};
}

std::string label_of(const Operation& row) {
  switch (row.syntax) {
    case Syntax::operand:
      return "$a[k]";
    case Syntax::reference:
      return "$a[k] = &$b";
    case Syntax::cast:
      return std::format("({}) $a", row.spelling);
    case Syntax::infix:
      return std::format("$a {} $b", row.spelling);
    case Syntax::call:
      return "a call";
    default:
      return std::string(row.spelling);
  }
}

json::object to_json(const Census& census) {
  json::array columns;
  for (const CensusColumn& column : census_columns) {
    columns.push_back({{"group", column.group}, {"name", column.name}});
  }
  json::array rows;
  const auto add = [&](const std::string& label, const CensusRow& row) {
    rows.push_back({{"name", label}, {"runs", row.runs}, {"counts", array_of(row.by_column)}});
  };
  add("$a[k] = $b", census[assignment_row]);
  for (const Operation& row : operations()) add(label_of(row), census[static_cast<std::size_t>(row.op)]);
  return {{"columns", columns}, {"rows", rows}};
}

}  // namespace

std::string to_html(const CoverageReport& report) {
  json::array files;
  for (const auto& [path, file] : report.source.files) files.push_back(to_json(path, file));
  json::array history;
  for (const Milestone& it : report.history) {
    history.push_back({{"seconds", it.seconds}, {"inputs", it.inputs}, {"tally", to_json(it.tally)}});
  }
  std::string data = json::serialize(json::object{{"targets", array_of(report.targets)},
                                                  {"tally", to_json(report.source.tally)},
                                                  {"history", history},
                                                  {"census", to_json(report.census)},
                                                  {"files", std::move(files)}});
  // So that no source line can close the script element.
  boost::replace_all(data, "<", "\\u003c");

  const fs::path parts = source_folder() / "fuzz" / "cli" / "coverage";
  std::string page = read_file(parts / "page.html");
  boost::replace_first(page, "@SCRIPT@", read_file(parts / "page.js"));
  boost::replace_first(page, "@DATA@", data);
  return page;
}

}  // namespace zvfuzz
