#include "sim/tutor/dialogue.h"

#include <istream>
#include <ostream>
#include <tuple>
#include <vector>

#include "sim/platform/text.h"
#include "sim/text/wrap.h"

namespace zksim {
namespace {

constexpr std::size_t kMostLines = 60;
constexpr std::size_t kLinesAtEachEnd = 12;

/// An event's further lines are indented past its time, and stay with it.
std::string abridged(const std::string& text, Language language) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < text.size(); at = text.find('\n', at) + 1) {
    if (text.compare(at, 10, "          ") != 0) starts.push_back(at);
  }
  if (starts.size() <= kMostLines) return text;
  return text.substr(0, starts[kLinesAtEachEnd]) + "  " +
         phrase(language, "course.leftOut", {{"n", starts.size() - 2 * kLinesAtEachEnd}}) + '\n' +
         text.substr(starts[starts.size() - kLinesAtEachEnd]);
}

}  // namespace

void Dialogue::say(const Text& text, Emphasis emphasis, std::string_view margin) {
  std::string lines{margin};
  terminal_.append_lines(lines, text, columns(margin), emphasis);
  out_ << lines;
}

void Dialogue::heading(std::string_view text, Phase phase) {
  Text coloured;
  coloured.append(text, phase);
  out_ << '\n';
  say(coloured, Emphasis::Strong);
}

void Dialogue::write(std::string_view lines) { out_ << lines; }

std::string Dialogue::ask(std::string_view key, std::size_t count) {
  std::string prompt = "\n";
  terminal_.append(prompt, phrase(language_, key, {{"n", count}}) + " > ", Phase::None, Emphasis::Faint);
  out_ << prompt << std::flush;
  std::string reply;
  if (!std::getline(in_, reply)) {
    out_ << '\n';
    throw Left{};
  }
  std::erase_if(reply, [](char letter) { return letter == ' ' || letter == '\r'; });
  if (reply == "q") throw Left{};
  return reply;
}

std::optional<std::size_t> Dialogue::pick(std::string_view reply, std::size_t count) {
  const std::size_t number = whole_number<std::size_t>(reply).value_or(0);
  return number >= 1 && number <= count ? std::optional{number - 1} : std::nullopt;
}

Teller::Teller(const History& history, Detail detail, const Dialogue& dialogue)
    : history_{history},
      language_{dialogue.language()},
      story_{history.program(),
             text_,
             {.language = language_, .detail = detail, .terminal = dialogue.terminal(), .heading = false}} {}

std::string Teller::opening(std::size_t step) { return tell(records_of_step(history_, step).first(1)); }

std::string Teller::rest(std::size_t step) {
  return abridged(tell(records_of_step(history_, step).subspan(1)), language_);
}

std::string Teller::last_step() {
  const std::size_t last = history_.program().scenario().steps.size() - 1;
  for (std::size_t step = 0; step < last; ++step) std::ignore = tell(records_of_step(history_, step));
  const std::string heading = opening(last);
  return heading + rest(last);
}

std::string Teller::tell(std::span<const Record> records) {
  text_.str("");
  for (const Record& record : records) story_.tell(record.event, record.time);
  story_.flush();
  return text_.str();
}

}  // namespace zksim
