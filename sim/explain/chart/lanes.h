#pragma once

#include "sim/explain/chart/canvas.h"
#include "sim/explain/chart/seating.h"

namespace zksim {

/// Draws the marks of the lanes in view.
void draw_lanes(Canvas& canvas, const Timeline& timeline, const Seating& seating, Language language);

}  // namespace zksim
