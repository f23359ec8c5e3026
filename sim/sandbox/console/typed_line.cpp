#include "sim/sandbox/console/typed_line.h"

#include <algorithm>

#include "sim/platform/text.h"

namespace zksim {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";  // what web pages have for a space

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(kBlanks)); }

std::string with_plain_spaces(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find(kNoBreakSpace)) != std::string_view::npos;) {
    plain.append(text.substr(0, at)).append(" ");
    text.remove_prefix(at + kNoBreakSpace.size());
  }
  return plain.append(text);
}

/// Quotes count only at the start of a word, and nothing escapes them.
Names split(std::string_view text) {
  Names words;
  while (!(text = trimmed(text)).empty()) {
    const bool quoted = text.front() == '"' || text.front() == '\'';
    const std::size_t close = quoted ? text.find(text.front(), 1) : std::string_view::npos;
    if (close == std::string_view::npos) {
      text.remove_prefix(words.emplace_back(first_word(text)).size());
    } else {
      words.emplace_back(text.substr(1, close - 1));
      text.remove_prefix(close + 1);
    }
  }
  return words;
}

/// What follows a prompt at the start of the text, if there is one.
std::optional<std::string_view> after_prompt(std::string_view text) {
  if (!text.starts_with("[zk:") && !text.starts_with("[zkshell:")) return std::nullopt;
  const std::size_t close = text.find(']');
  if (close == std::string_view::npos) return std::nullopt;
  return trimmed(text.substr(close + 1));
}

/// `echo wchs | nc localhost 2181` is how tutorials send a four-letter word.
void unwrap_echo(Names& words) {
  const std::size_t echo = !words.empty() && words.front() == "$" ? 1 : 0;
  if (words.size() > echo + 2 && words[echo] == "echo" && words[echo + 2].starts_with('|')) {
    words = {words[echo + 1]};
  }
}

bool is_flag(std::string_view word) {
  return word.size() > 1 && word.front() == '-' &&
         word.find_first_not_of("-0123456789.") != std::string::npos;
}

}  // namespace

TypedLine read_line(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::string plain = with_plain_spaces(text);
  std::string_view rest = trimmed(plain);
  TypedLine line;
  const std::string_view head = first_word(rest);
  const std::string_view tail = trimmed(rest.substr(head.size()));
  if (head.starts_with('#')) return line;
  if (const auto command = after_prompt(rest)) {
    line.has_prompt = true;
    rest = *command;
  } else if (const auto named = after_prompt(tail)) {
    line = {.has_prompt = true, .client = std::string{head}};
    rest = *named;
  } else if (head.size() > 1 && head.ends_with(':') && !tail.empty()) {
    line.client = head.substr(0, head.size() - 1);
    rest = tail;
  }
  line.command = rest;
  if (!rest.starts_with('#')) line.words = split(rest);
  unwrap_echo(line.words);
  return line;
}

std::optional<CommandArguments> read_arguments(const Names& words, std::string_view letters) {
  CommandArguments arguments;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (!is_flag(words[i])) {
      arguments.rest.push_back(words[i]);
      continue;
    }
    for (std::string_view flags = std::string_view{words[i]}.substr(1); !flags.empty();) {
      const std::size_t known = flags.front() == ':' ? std::string_view::npos : letters.find(flags.front());
      if (known == std::string_view::npos) return std::nullopt;
      std::string& value = arguments.flags[std::string{flags.front()}];
      flags.remove_prefix(1);
      if (!letters.substr(known + 1).starts_with(':')) continue;
      if (flags.empty() && ++i == words.size()) return std::nullopt;
      value = flags.empty() ? words[i] : flags;
      break;
    }
  }
  return arguments;
}

}  // namespace zksim
