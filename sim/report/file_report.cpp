#include "sim/report/file_report.h"

#include <fmt/format.h>

#include "sim/check/guarantees.h"
#include "sim/platform/github_actions.h"
#include "sim/platform/text.h"
#include "sim/report/exploration.h"
#include "sim/text/catalogue.h"

namespace zksim {
namespace {

std::string what_was_checked(const Judgement& judgement) {
  std::string text =
      fmt::format("{} expectation{}", judgement.expectations, judgement.expectations == 1 ? "" : "s");
  if (judgement.properties > 0)
    text += fmt::format(", {} propert{}", judgement.properties, judgement.properties == 1 ? "y" : "ies");
  return text + fmt::format(", {} guarantees", kWords<Guarantee>.size());
}

std::string percent_encoded(std::string_view text, std::string_view special) {
  std::string encoded;
  for (const char letter : text) {
    const bool plain = special.find(letter) == std::string_view::npos;
    encoded += plain ? std::string{letter} : fmt::format("%{:02X}", static_cast<int>(letter));
  }
  return encoded;
}

}  // namespace

FileReport report_on(const Scenario& scenario, const Judgement& judgement) {
  FileReport report{.file = scenario.source,
                    .title = printable(narration(scenario.title, Language::English)),
                    .checked = what_was_checked(judgement),
                    .notes = open_ends(judgement, Language::English)};
  const auto add = [&](Place place, std::string message) {
    report.problems.push_back({scenario.source, {.line = place.line}, std::move(message)});
  };
  for (const Failure& failure : judgement.failures) add(failure.place, describe(failure));
  if (judgement.unlisted > 0) add({}, fmt::format("expectations failed {} more times", judgement.unlisted));
  const Ending& ending = judgement.ending;
  if (ending.kind == Ending::Kind::BadInput || ending.kind == Ending::Kind::Limit)
    add(ending.place, printable(ending.message));
  if (ending.kind == Ending::Kind::Limit) report.result = FileReport::Result::Limit;
  if (!judgement.failures.empty()) report.result = FileReport::Result::Failed;
  if (ending.kind == Ending::Kind::BadInput) report.result = FileReport::Result::BadInput;
  return report;
}

FileReport report_on(std::string file, const BadInput& error) {
  FileReport report{
      .file = std::move(file), .result = FileReport::Result::BadInput, .problems = error.mistakes()};
  for (Mistake& mistake : report.problems) {
    mistake.message = printable(mistake.message);
    if (mistake.source.empty()) mistake.source = report.file;
  }
  return report;
}

std::string problem_lines(const FileReport& report) {
  std::string lines;
  for (const auto& [source, place, message] : report.problems)
    lines += describe({source, place}) + message + "\n";
  return lines;
}

std::string github_annotations(const FileReport& report) {
  std::string lines;
  for (const auto& [source, place, message] : report.problems) {
    std::string command = "error file=" + percent_encoded(printable(source), "%:,");
    if (place.line != 0) command += fmt::format(",line={}", place.line);
    if (place.column != 0) command += fmt::format(",col={}", place.column);
    lines += "::" + WorkflowEscaper{}.escape(command + "::" + percent_encoded(message, "%\r\n")) + "\n";
  }
  return lines;
}

}  // namespace zksim
