#pragma once

#include <string>
#include <vector>

#include "gui/stage/cards.h"

namespace zksim::gui {

/// A packet as it is drawn.
struct Parcel {
  std::string key;  // the same from frame to frame
  std::string label;
  bool to_server = false;
  bool notification = false;
  Phase phase{};
  float progress = 0;  // 1 once it has arrived
};

struct Traffic {
  std::vector<Parcel> parcels;  // the foremost few
  std::size_t count = 0;        // of all
};

/// The packets on a client's link, and the one whose arrival is the action on show.
[[nodiscard]] Traffic traffic_of(const StageView& stage, ClientId client);
/// One parcel for all that go each way.
[[nodiscard]] Traffic traffic_of(const StageView& stage, ClientRange clients);

}  // namespace zksim::gui
