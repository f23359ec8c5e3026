#pragma once

#include <map>
#include <span>
#include <vector>

#include "gui/stage/cards.h"

namespace zksim::gui {

/// Whether the selection concerns a client or a server.
[[nodiscard]] Highlight highlight_of(const View& view, ClientRange clients);
[[nodiscard]] Highlight highlight_of(const View& view, ServerId server);

/// The clients' cards, one under the other, with their links. It scrolls when they do not fit.
class ClientColumn {
 public:
  struct Layout {
    Box box;
    float card_width = 0;
    float band_width = 0;
    std::span<const Point> ends;  // where links meet each server
  };

  /// Lists the cards anew. Call it when the moment on show has changed.
  void arrange(const View& view);
  [[nodiscard]] Intent draw(const StageView& stage, const Layout& layout);

 private:
  struct CardSlot {
    ClientRange clients;  // a group's card if `clients.group`
    float height = 0;
  };

  void choose_heights(const StageView& stage, float room);
  [[nodiscard]] int priority(const View& view, ClientId client) const;
  [[nodiscard]] Intent draw_slot(const StageView& stage, const Layout& layout, const CardSlot& slot, Box row);

  std::vector<CardSlot> slots_;
  std::map<std::string, bool, std::less<>> pinned_;  // by name: the user has opened or shut the card
  ClientId concerned_;                               // the client of the event on show
  bool follows_ = false;                             // it has yet to scroll to that client
};

}  // namespace zksim::gui
