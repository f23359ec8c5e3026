#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sim/text/catalogue.h"

namespace zksim {

enum class Emphasis : std::uint8_t { Plain, Strong, Faint };

/// Writes printable text for a terminal. The phases take the terminal's own blue, yellow, red and magenta,
/// which suit its background whatever that is.
struct Terminal {
  bool colour = false;
  std::size_t width = 0;  // 0: never wrap

  void append(std::string& out, std::string_view words, Phase phase,
              Emphasis emphasis = Emphasis::Plain) const;
  /// Ends the line, of which `indent` columns are written already. Further lines are indented as far.
  void append_lines(std::string& out, const Text& text, std::size_t indent = 0,
                    Emphasis emphasis = Emphasis::Plain) const;
};

}  // namespace zksim
