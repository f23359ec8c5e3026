#pragma once

#include <string_view>

#include "gui/draw/geometry.h"

// What the mouse does to parts of a picture.
namespace zksim::gui {

[[nodiscard]] Point mouse();
[[nodiscard]] bool hovered(const Box& box);
/// Whether the left button was clicked in the box. The mouse becomes a hand over it.
[[nodiscard]] bool clicked(const Box& box);
[[nodiscard]] bool right_clicked(const Box& box);
/// Whether the left button is held since it went down in the box. `id` tells it from others in the pane.
[[nodiscard]] bool dragged(const char* id, const Box& box);

/// Shows the text once the mouse rests on the box. Of several tooltips in a frame, the last wins.
void tooltip(const Box& box, std::string_view text);
/// A tooltip that explains a ZooKeeper term, with the message "terms.TERM".
void explain_term(const Box& box, std::string_view term);
/// Call this last in a frame, so that the tooltip is on top.
void draw_tooltip();

}  // namespace zksim::gui
