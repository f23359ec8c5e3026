#include "sim/report/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "sim/text/wrap.h"

namespace zksim {
namespace {

constexpr std::size_t kNarrowestText = 20;

void append_part(std::string& out, const Terminal& terminal, const Text& text, std::string_view part,
                 Emphasis emphasis) {
  auto done = static_cast<std::size_t>(part.data() - text.plain.data());
  const std::size_t end = done + part.size();
  const auto run_to = [&](std::size_t stop, Phase phase) {
    stop = std::clamp(stop, done, end);
    terminal.append(out, std::string_view{text.plain}.substr(done, stop - done), phase, emphasis);
    done = stop;
  };
  for (const Text::Span& span : text.spans) {
    run_to(span.begin, Phase::None);
    run_to(span.end, span.phase);
  }
  run_to(end, Phase::None);
  out += '\n';
}

}  // namespace

void Terminal::append(std::string& out, std::string_view words, Phase phase, Emphasis emphasis) const {
  static constexpr auto kPhases =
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
  if (width < indent + kNarrowestText || text.plain.empty())
    return append_part(out, *this, text, text.plain, emphasis);
  for (const std::string_view line : wrapped(text.plain, width - indent)) {
    if (line.data() != text.plain.data()) out.append(indent, ' ');
    append_part(out, *this, text, line, emphasis);
  }
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

}  // namespace zksim
