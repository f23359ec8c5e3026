#pragma once

#include <string_view>

#include "gui/draw/geometry.h"

// What the mouse does to parts of a picture.
namespace zksim::gui {

[[nodiscard]] Point mouse();
[[nodiscard]] bool hovered(const Box& box);
/// With the left button. The mouse becomes a hand over the box.
[[nodiscard]] bool clicked(const Box& box);
[[nodiscard]] bool right_clicked(const Box& box);
/// Whether the left button is held since it went down in the box. `id` tells it from others in the pane.
[[nodiscard]] bool dragged(const char* id, const Box& box);

/// Shown once the mouse rests on the box. The last one of a frame wins.
void tooltip(const Box& box, std::string_view text);
/// The same with the explanation of a ZooKeeper term: the message "terms.TERM".
void explain_term(const Box& box, std::string_view term);
/// Last in a frame.
void draw_tooltip();

}  // namespace zksim::gui
