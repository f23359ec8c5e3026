#pragma once

#include <string_view>

#include "gui/draw/geometry.h"
#include "sim/explain/chart/chart.h"

namespace zksim::gui {

/// The chart's Measure.
[[nodiscard]] float chart_text_width(std::string_view text, Typeface face, float size);

/// A part of a chart whose top left corner is at `origin`.
[[nodiscard]] Box placed(const Rect& rect, Point origin);
void paint(const Chart& chart, Point origin);

}  // namespace zksim::gui
