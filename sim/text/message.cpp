#include <algorithm>
#include <span>
#include <stdexcept>

#include "sim/platform/text.h"
#include "sim/text/catalogue.h"

namespace zksim {
namespace {

[[noreturn]] void reject(std::string_view what, std::string_view where) {
  throw std::logic_error{std::string{what}.append(": ").append(where)};
}

/// Takes what comes before `stop` out of `pattern`, and `stop` too.
std::string_view take_until(std::string_view& pattern, char stop) {
  const std::size_t end = pattern.find(stop);
  if (end == std::string_view::npos) reject("unfinished markup in a message", pattern);
  const std::string_view taken = pattern.substr(0, end);
  pattern.remove_prefix(end + 1);
  return taken;
}

Phase take_phase(std::string_view& pattern) {
  const std::string_view name = take_until(pattern, ':');
  const auto phase = from_word<Phase>(name);
  if (!phase) reject("unknown phase in a message", name);
  return *phase;
}

void append_placeholder(std::string_view inside, const Placeholders& placeholders, Phase phase, Text& out) {
  if (inside.find(':') == std::string_view::npos) {
    if (!placeholders.append(inside, phase, out)) reject("no argument for a placeholder", inside);
    return;
  }
  Text number;
  append_placeholder(take_until(inside, ':'), placeholders, Phase::None, number);
  const std::string_view one = take_until(inside, '|');
  out.append(number.plain == "1" ? one : inside, phase);
}

class Arguments : public Placeholders {
 public:
  explicit Arguments(std::initializer_list<Argument> all) : all_{all.begin(), all.size()} {}

  bool append(std::string_view name, Phase phase, Text& out) const override {
    const auto found = std::find_if(all_.begin(), all_.end(), [&](const auto& a) { return a.name == name; });
    if (found != all_.end()) out.append(found->value, phase);
    return found != all_.end();
  }

 private:
  std::span<const Argument> all_;
};

}  // namespace

void Text::append(std::string_view words, Phase phase) {
  const std::size_t begin = plain.size();
  plain += words;
  if (phase == Phase::None || words.empty()) return;
  if (!spans.empty() && spans.back().end == begin && spans.back().phase == phase) {
    spans.back().end = plain.size();
  } else {
    spans.push_back({begin, plain.size(), phase});
  }
}

void Text::append(const Text& text, Phase phase) {
  if (text.spans.empty()) return append(text.plain, phase);
  for (const Run& run : text.runs()) append(run.words, run.phase == Phase::None ? phase : run.phase);
}

void Text::clear() {
  plain.clear();
  spans.clear();
}

std::vector<Text::Run> Text::runs() const {
  std::vector<Run> all;
  std::size_t done = 0;
  const auto run_to = [&](std::size_t end, Phase phase) {
    if (end > done) all.push_back({std::string_view{plain}.substr(done, end - done), phase});
    done = end;
  };
  for (const Span& span : spans) {
    run_to(span.begin, Phase::None);
    run_to(span.end, span.phase);
  }
  run_to(plain.size(), Phase::None);
  return all;
}

Argument::Argument(std::string_view placeholder, std::string_view words)
    : name{placeholder}, value{.plain = printable(words)} {}

void append_pattern(std::string_view pattern, const Placeholders& placeholders, Text& out) {
  const auto is_markup = [](char c) { return c == '{' || c == '[' || c == ']' || c == '\\'; };
  Phase phase = Phase::None;
  while (true) {
    const auto length =
        static_cast<std::size_t>(std::find_if(pattern.begin(), pattern.end(), is_markup) - pattern.begin());
    out.append(pattern.substr(0, length), phase);
    if (length == pattern.size()) break;
    const char markup = pattern[length];
    pattern.remove_prefix(length + 1);
    if (markup == '{') {
      append_placeholder(take_until(pattern, '}'), placeholders, phase, out);
    } else if (markup != '\\') {
      phase = markup == '[' ? take_phase(pattern) : Phase::None;
    } else if (!pattern.empty()) {
      out.append(pattern[0] == 'n' ? "\n" : pattern.substr(0, 1), phase);
      pattern.remove_prefix(1);
    }
  }
  if (phase != Phase::None) reject("unfinished span in a message", out.plain);
}

Text message(Language language, std::string_view key, std::initializer_list<Argument> arguments) {
  const auto pattern = find_pattern(language, key);
  if (!pattern) reject("no such message", key);
  Text text;
  append_pattern(*pattern, Arguments{arguments}, text);
  return text;
}

std::string phrase(Language language, std::string_view key, std::initializer_list<Argument> arguments) {
  return message(language, key, arguments).plain;
}

}  // namespace zksim
