#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "sim/cli/command.h"
#include "sim/play/player.h"

namespace zksim {

/// The formats of `zksim run` that are for people: the story and the pictures.
class Telling {
 public:
  [[nodiscard]] Option detail_option();
  [[nodiscard]] Option theme_option();

  /// `format` is "story", "svg", "mermaid" or "dot". A run that stops early is told as far as it got.
  [[nodiscard]] Ending tell(std::string_view format, const Program& program, Limits limits,
                            const Context& context) const;

 private:
  std::string detail_ = "normal";
  std::string theme_ = "light";
};

}  // namespace zksim
