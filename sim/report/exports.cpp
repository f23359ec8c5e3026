#include "sim/report/exports.h"

#include <fmt/format.h>

namespace zksim {

void refuse_export(const Program& program, std::string_view format, std::size_t limit,
                   std::string_view unit) {
  throw BadInput{program.scenario().source,
                 {},
                 fmt::format("this run is too large for --format {}, whose limit is {} {}; shorten the "
                             "scenario, or open it in zksim-gui",
                             format, limit, unit)};
}

std::string hex_colour(Ink ink, Theme theme) {
  const Rgb rgb = colour(ink, theme);
  return fmt::format("#{:02x}{:02x}{:02x}", rgb.red, rgb.green, rgb.blue);
}

}  // namespace zksim
