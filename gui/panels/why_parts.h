#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "gui/app/intent.h"
#include "gui/app/view.h"
#include "gui/draw/shapes.h"
#include "sim/explain/why/overview.h"
#include "sim/explain/why/text.h"

// The pieces of the Why tab. Each returns what was clicked.
namespace zksim::gui {

bool draw_arrow(const Box& box, Towards direction, std::string_view name, bool enabled);
/// As many as fit: the client in question, one of each other fate, then the rest.
ClientId draw_client_chips(const View& view, Box row, std::span<const FateGroup> groups,
                           const WhyAnswer& answer);
std::optional<std::size_t> draw_chain(std::span<const ChainLink> chain, std::size_t now);
/// Text in a frame, over a link if `action` is not empty.
bool draw_card(const Text& text, std::string_view action);
/// Records under the message `heading`.
Intent draw_related(const View& view, std::string_view heading, std::span<const std::size_t> records);

}  // namespace zksim::gui
