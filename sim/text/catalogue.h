#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/text/language.h"

// The message "why.spent" is the line `spent = …` of sim/text/messages/why.en.txt and why.zh-Hant.txt:
//
//     # A comment.
//     spent = {client} had {n} {n:watch|watches} on {path}, and [remove:an earlier write took {n:it|them}].
//
// {name} is an argument. {name:one|other} picks by whether that argument is 1. [phase:…] marks a span with a
// word of kWords<Phase>. \n is a new line, and a backslash before anything else makes that character plain.
// An argument is never read as markup.
namespace zksim {

/// The four phases of a watch's life, and the two other things that have a colour.
enum class Phase : std::uint8_t { None, Register, Trigger, Remove, CallBack, Session, Fault };
template <>
inline constexpr auto kWords<Phase> = words("none", "register", "trigger", "remove", "callback", "session",
                                            "fault");

/// Words, some of which take a phase's colour.
struct Text {
  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
    Phase phase{};
    friend bool operator==(const Span&, const Span&) = default;
  };

  std::string plain;
  std::vector<Span> spans;  // byte offsets, in order and apart

  void append(std::string_view words, Phase phase = Phase::None);
  /// The parts of `text` that have no phase take `phase`.
  void append(const Text& text, Phase phase = Phase::None);
  void clear();
  /// Cuts `part`, a view of `plain`, where the colour changes, and calls `visit(words, phase)` for each
  /// piece.
  template <class Visit>
  void for_each_run(std::string_view part, Visit visit) const {
    auto done = static_cast<std::size_t>(part.data() - plain.data());
    const std::size_t end = done + part.size();
    const auto run_to = [&](std::size_t stop, Phase phase) {
      stop = std::clamp(stop, done, end);
      if (stop > done) visit(std::string_view{plain}.substr(done, stop - done), phase);
      done = stop;
    };
    for (const Span& span : spans) {
      run_to(span.begin, Phase::None);
      run_to(span.end, span.phase);
    }
    run_to(end, Phase::None);
  }
  friend bool operator==(const Text&, const Text&) = default;
};

/// A placeholder's value. Strings are made printable.
struct Argument {
  Argument(std::string_view placeholder, std::string_view words);
  Argument(std::string_view placeholder, Text text) : name{placeholder}, value{std::move(text)} {}
  Argument(std::string_view placeholder, std::integral auto number)
      : Argument{placeholder, std::to_string(number)} {}

  std::string_view name;
  Text value;
};

/// `message(language, "why.spent", {{"client", name}, {"n", 2}, {"path", path}})`. An unknown key or a
/// placeholder without an argument throws std::logic_error.
[[nodiscard]] Text message(Language language, std::string_view key,
                           std::initializer_list<Argument> arguments = {});
/// Like `message`, without the colours.
[[nodiscard]] std::string phrase(Language language, std::string_view key,
                                 std::initializer_list<Argument> arguments = {});

/// A message before its placeholders are filled. A file is indexed on first use; any thread may ask.
[[nodiscard]] std::optional<std::string_view> find_pattern(Language language, std::string_view key);

/// Values that are worked out only if a message names them.
class Placeholders {
 public:
  virtual ~Placeholders() = default;
  /// False if there is no such placeholder.
  virtual bool append(std::string_view name, Phase phase, Text& out) const = 0;
};

void append_pattern(std::string_view pattern, const Placeholders& placeholders, Text& out);

struct CatalogueEntry {
  std::string key;
  std::string_view pattern;
};

/// Every message of a language, so that tests can compare the translations.
[[nodiscard]] std::vector<CatalogueEntry> all_messages(Language language);

}  // namespace zksim
