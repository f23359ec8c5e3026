#include "sim/platform/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace zksim {
namespace {

struct Character {
  utf8proc_int32_t code = -1;  // negative for a byte that is not UTF-8
  std::size_t bytes = 1;
};

Character first_character(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  if (bytes[0] < 0x80) return {.code = bytes[0]};
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size()), &code);
  return length < 0 ? Character{} : Character{code, static_cast<std::size_t>(length)};
}

bool is_harmful(utf8proc_int32_t code) {
  const bool control = code < 0x20 || (code >= 0x7F && code <= 0x9F);
  const bool breaks_or_reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return control || breaks_or_reorders || code == 0xFFFE || code == 0xFFFF;
}

std::string escape(utf8proc_int32_t code) {
  if (code < 0) return "\uFFFD";
  if (code == '\n') return "\\n";
  if (code == '\t') return "\\t";
  return fmt::format("\\u{:04x}", code);
}

std::string folded(std::string_view word) {
  std::string plain;
  for (const char letter : word) {
    if (letter >= 'A' && letter <= 'Z') {
      plain += static_cast<char>(letter - 'A' + 'a');
    } else if (letter != '_' && letter != '-' && letter != ' ') {
      plain += letter;
    }
  }
  return plain;
}

/// How many letters must be added, dropped, changed or swapped with their neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const Character next = first_character(text);
    if (is_harmful(next.code)) {
      safe += escape(next.code);
    } else {
      safe += text.substr(0, next.bytes);
    }
    text.remove_prefix(next.bytes);
  }
  return safe;
}

std::string shortened(std::string_view text, std::size_t characters) {
  std::size_t seen = 0;
  std::size_t last_start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!starts_character(text[i])) continue;
    if (++seen > characters) return std::string{text.substr(0, last_start)} + "…";
    last_start = i;
  }
  return std::string{text};
}

std::optional<std::size_t> first_bad_byte(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    const Character next = first_character(text.substr(offset));
    if (next.code < 0) return offset;
    offset += next.bytes;
  }
  return std::nullopt;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::uint32_t ordinal(std::string_view digits, std::uint32_t most) {
  const std::uint32_t number = whole_number<std::uint32_t>(digits).value_or(0);
  return number <= most && !digits.starts_with('0') ? number : 0;
}

std::optional<std::string_view> nearest_word(std::string_view typed,
                                             std::span<const std::string_view> words) {
  constexpr std::size_t kLongestWord = 100;
  if (typed.size() > kLongestWord) return std::nullopt;
  const std::string wanted = folded(typed);
  std::optional<std::string_view> best;
  std::size_t best_score = 0;
  for (const std::string_view word : words) {
    if (word.size() > kLongestWord) continue;
    const std::string candidate = folded(word);
    const std::size_t distance = edit_distance(wanted, candidate);
    const bool is_typo = distance <= std::max(wanted.size(), candidate.size()) / 3;
    const bool is_part = std::min(wanted.size(), candidate.size()) >= 3 &&
                         (candidate.find(wanted) != std::string::npos || wanted.starts_with(candidate));
    const std::size_t score = distance + (is_typo ? 0 : kLongestWord);
    if ((is_typo || is_part) && (!best || score < best_score)) {
      best = word;
      best_score = score;
    }
  }
  return best;
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> words) {
  constexpr std::size_t kMostListed = 32;
  if (const auto word = nearest_word(typed, words)) return fmt::format("; did you mean \"{}\"?", *word);
  std::string list;
  for (const std::string_view word : words.first(std::min(words.size(), kMostListed))) {
    list += (list.empty() ? "" : ", ") + shortened(word, 40);
  }
  if (words.size() > kMostListed) list += ", …";
  return words.empty() ? "" : (words.size() == 1 ? "; expected " : "; expected one of ") + list;
}

}  // namespace zksim
