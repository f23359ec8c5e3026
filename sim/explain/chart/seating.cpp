#include "sim/explain/chart/seating.h"

#include <algorithm>

namespace zksim {
namespace {

constexpr float kLeastStretch = 0.78F;  // at which a row of labels still fits between two lanes
constexpr float kMostStretch = 1.3F;
constexpr float kLeastServerHeight = 19;
constexpr std::size_t kMostAround = 8;

}  // namespace

Seating::Seating(const Timeline& timeline, const Viewport& view) : y_{Timeline::kHeader * view.scale} {
  const std::vector<Actor>& actors = timeline.actors;
  const auto servers = static_cast<float>(timeline.servers.size());
  const float room = std::max(0.0F, view.height - (Timeline::kHeader + Timeline::kFooter) * view.scale);
  const float bottom = y_ + room + 0.5F;
  const float wanted = static_cast<float>(timeline.actors_height) + servers * Timeline::kServerHeight;
  const bool fits = room / wanted >= kLeastStretch * view.scale;
  stretch = std::clamp(room / wanted, kLeastStretch * view.scale, kMostStretch * view.scale);

  auto next = actors.begin();
  if (fits) {
    y_ += std::max(0.0F, room - wanted * stretch) / 2;
    const std::size_t above = actors.size() > kMostAround ? 0 : std::max<std::size_t>(1, actors.size() / 2);
    for (; next != actors.end() && seats.size() < above; ++next) seat(*next, 1);
    seat_servers(timeline.servers.size(), Timeline::kServerHeight * stretch);
  } else {
    // Half the room, or more if their names need it and a client still fits.
    const float spare = room - (Timeline::kClientHeight + Timeline::kThreadHeight) * stretch;
    const float share = std::max(room / 2, std::min(spare, servers * kLeastServerHeight * view.scale));
    seat_servers(timeline.servers.size(), std::min(Timeline::kServerHeight * stretch, share / servers));
    const auto starting_at = [&](double top) {
      const auto found =
          std::partition_point(actors.begin(), actors.end(), [&](const Actor& s) { return s.top < top; });
      return found == actors.end() && !actors.empty() ? found - 1 : found;
    };
    const auto last_first = starting_at(timeline.actors_height - (bottom - y_) / stretch);
    most_scroll = actors.empty() ? 0 : static_cast<float>(last_first->top * stretch);
    next = std::min(last_first, starting_at(view.scroll / stretch - Timeline::kClientHeight / 2));
  }
  for (; next != actors.end() && y_ + height_of(*next) * stretch <= bottom; ++next) seat(*next, -1);
}

void Seating::seat(const Actor& actor, float inward) {
  const float height = height_of(actor) * stretch;
  const float inner_edge = inward > 0 ? y_ + height : y_;
  const float y = inner_edge - inward * Timeline::kClientHeight / 2 * stretch;
  seats.push_back(
      {&actor, y, y - inward * (Timeline::kClientHeight + Timeline::kThreadHeight) / 2 * stretch, inward});
  y_ += height;
}

void Seating::seat_servers(std::size_t count, float height) {
  server_height = height;
  for (std::size_t i = 0; i < count; ++i, y_ += height) server_ys.push_back(y_ + height / 2);
}

float scroll_showing(const ChartIndex& index, const Viewport& view, ClientId client) {
  const Timeline& timeline = index.timeline();
  const Actor& actor = timeline.actors[timeline.actor_of[client]];
  const Seating seating{timeline, view};
  const bool shown = std::any_of(seating.seats.begin(), seating.seats.end(),
                                 [&](const Seat& seat) { return seat.actor == &actor; });
  return shown ? view.scroll : std::min(seating.most_scroll, static_cast<float>(actor.top * seating.stretch));
}

}  // namespace zksim
