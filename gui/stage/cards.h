#pragma once

#include <cstdint>
#include <string>

#include "gui/stage/scene.h"
#include "gui/stage/thing_menu.h"

namespace zksim::gui {

/// What everything on the stage is drawn from.
struct StageView {
  const View& view;
  Scene& scene;
  ThingMenu& menu;
};

inline constexpr float kCardHeader = 34;
inline constexpr float kCardPadding = 14;
inline constexpr float kCompactCard = 56;
inline constexpr float kGroupCard = 76;

/// Whether a card is lit or dimmed by the selection.
enum class Highlight : std::uint8_t { Plain, Lit, Dimmed };
void draw_card(const Box& box, Highlight highlight);
/// Dims a card that has been drawn, if the selection does not concern it.
void dim_card(const Box& box, Highlight highlight);

/// The least height that shows all of a client's threads and tables.
[[nodiscard]] float full_card_height(const StageView& stage, ClientId client);
/// Draws a client in full if the box is higher than a compact card, and otherwise as a summary.
void draw_client(const StageView& stage, ClientId client, const Box& box);

/// Draws a group of clients as counts of connections, watches, calls and callbacks.
void draw_group(const StageView& stage, ClientRange clients, const Box& box, bool unfolded);

void draw_server(const StageView& stage, ServerId server, const Box& box);
/// Draws one server of an ensemble as a small tile.
void draw_server_tile(const StageView& stage, ServerId server, const Box& box);

/// The link runs level across `band`, where its packets are, and then bends to `end`.
void draw_link(const StageView& stage, ClientId client, const Box& band, Point end);
/// `ends` has a point for each server.
void draw_group_link(const StageView& stage, ClientRange clients, const Box& band,
                     std::span<const Point> ends);

/// Null before the client's first handle is opened.
[[nodiscard]] const Handle* handle_of(const World& world, ClientId client);
[[nodiscard]] bool is_connected(const World& world, ClientId client);

/// "s2", or just "server" if there is only one.
[[nodiscard]] std::string server_title(const View& view, ServerId server);
[[nodiscard]] std::string thing_name(const View& view, const Thing& thing);
[[nodiscard]] std::string callback_name(const View& view, const Callback& callback);

}  // namespace zksim::gui
