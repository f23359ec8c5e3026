#pragma once

#include <vector>

#include "sim/explain/chart/canvas.h"

// Places the sequence chart's lanes, for clients and servers, and draws the arrows, boxes and bars on them.
namespace zksim {

/// Where an actor's lanes are, in pixels.
struct ActorLane {
  const Actor* actor = nullptr;
  float y = 0;
  float thread_y = 0;
  float inward = 1;  // 1 if the servers are below it, else -1
};

/// The lanes in view. If all fit, the servers are between the clients, so that few arrows cross a lane.
/// Otherwise the servers stay at the top, and the clients scroll under them.
struct LaneLayout {
  LaneLayout(const Timeline& timeline, const Viewport& view);

  std::vector<ActorLane> lanes;
  std::vector<float> server_ys;
  float stretch = 1;  // pixels for a unit of a lane's height
  float server_height = 0;
  float most_scroll = 0;

 private:
  void add_actor(const Actor& actor, float inward);
  void add_servers(std::size_t count, float height);

  float y_ = 0;
};

/// Draws the marks of the lanes in view.
void draw_lanes(Canvas& canvas, const Timeline& timeline, const LaneLayout& layout, Language language);

}  // namespace zksim
