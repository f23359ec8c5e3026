#include "sim/text/catalogue.h"

#include <algorithm>
#include <mutex>
#include <span>
#include <stdexcept>
#include <unordered_map>

#include "sim/platform/embedded.h"
#include "sim/platform/text.h"

namespace zksim {
namespace {

constexpr std::string_view kFolder = "sim/text/messages/";

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \r");
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \r") - first + 1);
}

template <class Visit>
void for_each_message(std::string_view file, Visit visit) {
  for (const std::string_view line : split_lines(file)) {
    if (trimmed(line).empty() || line.starts_with('#')) continue;
    const std::size_t equals = std::min(line.find('='), line.size() - 1);
    visit(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
  }
}

/// The file TOPIC.LANGUAGE.txt.
struct MessageFile {
  explicit MessageFile(const EmbeddedFile& file) : bytes{file.bytes} {
    const std::string_view base = file.name.substr(kFolder.size());
    topic = base.substr(0, base.find('.'));
    language = from_word<Language>(base.substr(topic.size() + 1, base.rfind('.') - topic.size() - 1));
  }

  std::optional<std::string_view> find(std::string_view key) {
    std::call_once(indexed, [this] {
      for_each_message(bytes, [this](auto name, auto pattern) { patterns.emplace(name, pattern); });
    });
    const auto found = patterns.find(key);
    return found == patterns.end() ? std::nullopt : std::optional{found->second};
  }

  std::string_view bytes;
  std::string_view topic;
  std::optional<Language> language;
  std::once_flag indexed;
  std::unordered_map<std::string_view, std::string_view> patterns;
};

std::vector<MessageFile>& message_files() {
  static const auto files = embedded_files(kFolder);
  static std::vector<MessageFile> all(files.begin(), files.end());
  return all;
}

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

class NamedArguments : public Placeholders {
 public:
  explicit NamedArguments(std::initializer_list<Argument> all) : all_{all.begin(), all.size()} {}

  bool append(std::string_view name, Phase phase, Text& out) const override {
    const auto found = std::ranges::find(all_, name, &Argument::name);
    if (found != all_.end()) out.append(found->value, phase);
    return found != all_.end();
  }

 private:
  std::span<const Argument> all_;
};

}  // namespace

std::optional<std::string_view> find_pattern(Language language, std::string_view key) {
  const std::size_t dot = key.find('.');
  for (MessageFile& file : message_files()) {
    if (file.language == language && file.topic == key.substr(0, dot)) return file.find(key.substr(dot + 1));
  }
  return std::nullopt;
}

std::vector<CatalogueEntry> all_messages(Language language) {
  std::vector<CatalogueEntry> entries;
  for (const MessageFile& file : message_files()) {
    if (file.language != language) continue;
    for_each_message(file.bytes, [&](std::string_view key, std::string_view pattern) {
      entries.push_back({std::string{file.topic}.append(".").append(key), pattern});
    });
  }
  return entries;
}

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
  text.for_each_run(text.plain, [&](std::string_view words, Phase own) {
    append(words, own == Phase::None ? phase : own);
  });
}

void Text::clear() {
  plain.clear();
  spans.clear();
}

Argument::Argument(std::string_view placeholder, std::string_view words)
    : name{placeholder}, value{.plain = printable(words)} {}

void append_pattern(std::string_view pattern, const Placeholders& placeholders, Text& out) {
  const auto is_markup = [](char c) { return c == '{' || c == '[' || c == ']' || c == '\\'; };
  Phase phase = Phase::None;
  while (true) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if(pattern, is_markup) - pattern.begin());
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
  append_pattern(*pattern, NamedArguments{arguments}, text);
  return text;
}

std::string phrase(Language language, std::string_view key, std::initializer_list<Argument> arguments) {
  return message(language, key, arguments).plain;
}

}  // namespace zksim
