#include "sim/report/terminal.h"

#include "sim/text/wrap.h"

namespace zksim {
namespace {

constexpr std::size_t kNarrowestText = 20;

}  // namespace

void Terminal::append(std::string& out, std::string_view words, Phase phase, Emphasis emphasis) const {
  static constexpr std::array<std::string_view, kWords<Phase>.size()> kPhases =
      zksim::words("", "\x1b[94m", "\x1b[33m", "\x1b[91m", "\x1b[35m", "\x1b[32m", "\x1b[1;31m");
  static constexpr auto kEmphases = zksim::words("", "\x1b[1m", "\x1b[2m");
  if (!colour || words.empty() || (phase == Phase::None && emphasis == Emphasis::Plain)) {
    out += words;
    return;
  }
  out.append(kEmphases[static_cast<std::size_t>(emphasis)]).append(kPhases[static_cast<std::size_t>(phase)]);
  out.append(words).append("\x1b[0m");
}

void Terminal::append_lines(std::string& out, const Text& text, std::size_t indent, Emphasis emphasis) const {
  const auto append_line = [&](std::string_view line) {
    text.for_each_run(line,
                      [&](std::string_view words, Phase phase) { append(out, words, phase, emphasis); });
    out += '\n';
  };
  if (width < indent + kNarrowestText || text.plain.empty()) return append_line(text.plain);
  for (const std::string_view line : wrapped(text.plain, width - indent)) {
    if (line.data() != text.plain.data()) out.append(indent, ' ');
    append_line(line);
  }
}

}  // namespace zksim
