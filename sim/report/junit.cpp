#include "sim/report/junit.h"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "sim/platform/text.h"

namespace zksim {
namespace {

using Result = FileReport::Result;

void set(pugi::xml_node node, const char* name, const std::string& value) {
  node.append_attribute(name) = value.c_str();
}

void add_totals(pugi::xml_node node, std::span<const FileReport> files) {
  std::size_t failures = 0;
  std::size_t errors = 0;
  double seconds = 0;
  for (const FileReport& file : files) {
    failures += file.result == Result::Failed ? 1 : 0;
    errors += file.result > Result::Failed ? 1 : 0;
    seconds += file.seconds;
  }
  set(node, "name", "zksim");
  set(node, "tests", std::to_string(files.size()));
  set(node, "failures", std::to_string(failures));
  set(node, "errors", std::to_string(errors));
  set(node, "time", fmt::format("{:.3f}", seconds));
}

void add_case(pugi::xml_node suite, const FileReport& file) {
  pugi::xml_node test = suite.append_child("testcase");
  set(test, "name", printable(file.file));
  set(test, "classname", "zksim");
  set(test, "file", printable(file.file));
  set(test, "time", fmt::format("{:.3f}", file.seconds));
  if (file.result != Result::Passed) {
    pugi::xml_node problem = test.append_child(file.result == Result::Failed ? "failure" : "error");
    const std::string& first = file.problems.front().message;
    set(problem, "message", first.substr(0, first.find('\n')));
    set(problem, "type", std::string{word(file.result)});
    problem.text() = problem_lines(file).c_str();
  }
  std::string said = file.title;
  for (const std::string& note : file.notes) said += (said.empty() ? "" : "\n") + note;
  if (!said.empty()) test.append_child("system-out").text() = said.c_str();
}

}  // namespace

std::string junit_xml(std::span<const FileReport> files) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  pugi::xml_node suite = suites.append_child("testsuite");
  add_totals(suites, files);
  add_totals(suite, files);
  for (const FileReport& file : files) add_case(suite, file);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace zksim
