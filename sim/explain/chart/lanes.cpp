#include "sim/explain/chart/lanes.h"

#include <algorithm>

#include "sim/explain/captions/labels.h"

namespace zksim {
namespace {

constexpr float kLeastStretch = 0.78F;  // at which a row of labels still fits between two lanes
constexpr float kMostStretch = 1.3F;
constexpr float kLeastServerHeight = 19;
constexpr std::size_t kMostAround = 8;

constexpr float kLabelOffset = 13;  // from a lane to the middle of its labels
constexpr float kLeastNamedHeight = 34;
constexpr float kBoxHalf = 10;
constexpr float kBarHalf = 3.5F;
constexpr float kStroke = 1.6F;
constexpr float kStubShare = 0.55F;  // of its way that a lost packet gets

Mark with_kin(Mark mark) {
  mark.count = mark.with_kin;
  return mark;
}

class Lanes {
 public:
  Lanes(Canvas& canvas, const Timeline& timeline, const Seating& seating, Language language)
      : canvas_{canvas}, timeline_{timeline}, seating_{seating}, language_{language} {}

  /// What is drawn first has the first pick of places for its label.
  void draw() {
    for (const Seat& seat : seating_.seats) draw_callbacks(seat);
    for (const Seat& seat : seating_.seats) draw_client(seat);
    for (std::size_t i = 0; i < timeline_.servers.size(); ++i)
      draw_server(timeline_.servers[i], seating_.server_ys[i]);
    canvas_.settle_labels();
    for (const auto& [bar, y] : bars_to_name_) name_bar(*bar, y);
  }

 private:
  void draw_callbacks(const Seat& seat) {
    const float half = canvas_.pixels(kBoxHalf);
    boxes_.clear();
    canvas_.for_each_in_view(seat.actor->callbacks, seat.thread_y, [&](const Mark& mark) {
      const Rect rect{canvas_.near_x(mark.from), seat.thread_y - half, canvas_.near_x(mark.to),
                      seat.thread_y + half};
      Pen pen = canvas_.pen(mark);
      canvas_.box(rect, {.ink = Ink::Panel}, 1);
      canvas_.box(rect, pen, 0.18F, 0.85F, 4);
      boxes_.push_back(rect);
      const Rect inside{std::max(rect.left, canvas_.plot().left) + canvas_.pixels(7), rect.top,
                        std::min(rect.right, canvas_.plot().right) - canvas_.pixels(3), rect.bottom};
      pen.ink = Ink::Text;
      if (inside.right - inside.left > half * 2 && canvas_.has_room({{inside.left, seat.thread_y}}))
        canvas_.label_within(label_of(mark), inside, pen);
    });
    for (const Rect& rect : boxes_) canvas_.reserve(rect);
    canvas_.for_each_in_view(seat.actor->handoffs, seat.thread_y, [&](const Mark& mark) {
      // A callback that must wait does so beside the ones before it.
      const double bend = std::min(mark.from + kHandoff, mark.to);
      const float queue_y =
          seat.thread_y + seat.inward * (half + (bend < mark.to ? canvas_.pixels(2.5F) : 0));
      canvas_.line(mark.from, seat.y, bend, queue_y, canvas_.pen(mark), 1.3F, 2.5F);
      if (bend < mark.to) canvas_.line(bend, queue_y, mark.to, queue_y, canvas_.pen(mark), 1.3F, 2.5F);
    });
  }

  void draw_client(const Seat& seat) {
    const Actor& actor = *seat.actor;
    canvas_.for_each_in_view(actor.pauses, seat.y, [&](const Mark& mark) {
      canvas_.box(band(mark, seat.y, 9), canvas_.pen(mark), 0.14F, 0.4F, 3);
    });
    canvas_.for_each_in_view(actor.watching, seat.y, [&](const Mark& mark) {
      draw_bar(mark, seat.y);
      // Else the call that began it is in view, and says what is watched.
      if (canvas_.x(mark.from) < canvas_.plot().left) bars_to_name_.emplace_back(&mark, seat.y);
    });
    canvas_.for_each_in_view(actor.sent, seat.y, [&](const Mark& mark) {
      draw_arrow(mark, seat.y, server_y(mark));
      if (mark.with_kin > 0)
        put_label(with_kin(mark), {canvas_.near_x(mark.from) - canvas_.pixels(2), seat.y}, -seat.inward);
    });
    canvas_.for_each_in_view(actor.received, seat.y, [&](const Mark& mark) { draw_arrival(mark, seat); });
    draw_states(actor, seat.y, -seat.inward);
    canvas_.for_each_in_view(actor.pings, seat.y, [&](const Mark& mark) { draw_ping(mark, seat); });
  }

  void draw_server(const LaneTracks& server, float y) {
    draw_states(server, y, 0);
    canvas_.for_each_in_view(server.received, y, [&](const Mark& mark) {
      Pen pen = canvas_.pen(mark);
      pen.ink = Ink::Muted;
      canvas_.line(mark.from, server_y(mark), mark.to, y, pen, 1, 3);
      canvas_.symbol({canvas_.near_x(mark.to), y}, Phase::None, ending(mark, Ink::Muted), 2.5F);
    });
    canvas_.for_each_in_view(server.watching, y, [&](const Mark& mark) {
      draw_bar(mark, y);
      // Between lanes that close, a name would seem to be of either.
      if (seating_.server_height >= canvas_.pixels(kLeastNamedHeight)) bars_to_name_.emplace_back(&mark, y);
    });
  }

  /// A client's notes go on its outer `side`. A server has none, and its notes end at their symbols.
  void draw_states(const LaneTracks& lane, float y, float side) {
    canvas_.for_each_in_view(lane.outages, y, [&](const Mark& mark) {
      canvas_.line(mark.from, y, mark.to, y, canvas_.pen(mark), kStroke, 5);
    });
    canvas_.for_each_in_view(lane.notes, y, [&](const Mark& mark) {
      const Point at{canvas_.near_x(mark.from), y};
      canvas_.symbol(at, mark.phase, canvas_.pen(mark), 4.5F);
      if (side != 0) return put_label(mark, {at.x - canvas_.pixels(2), y}, side);
      const float offset = canvas_.pixels(kLabelOffset);
      const Spot above{{at.x - canvas_.pixels(7), y - offset}, 1};
      const Spot below{{above.at.x, y + offset}, 1};
      if (canvas_.has_room(above) || canvas_.has_room(below))
        canvas_.label(label_of(mark), {above, below}, canvas_.pen(mark));
    });
    canvas_.for_each_in_view(lane.symbols, y, [&](const Mark& mark) {
      // A write and the removal that it causes are at one place, so each keeps to its own side.
      const float shift = mark.phase == Phase::Trigger ? -5.5F : mark.phase == Phase::Remove ? 5.5F : 0;
      canvas_.symbol({canvas_.near_x(mark.from), y + canvas_.pixels(shift)}, mark.phase, canvas_.pen(mark),
                     4.5F);
    });
  }

  void draw_bar(const Mark& mark, float y) {
    const Pen pen = canvas_.pen(mark);
    if (mark.count > 0) return canvas_.box(band(mark, y, kBarHalf), pen, 0.55F);
    canvas_.line(mark.from, y, mark.to, y, pen, 1.2F, 2);
  }

  void name_bar(const Mark& mark, float y) {
    const float left = std::max(canvas_.near_x(mark.from), canvas_.plot().left);
    const float right = std::min(canvas_.near_x(mark.to), canvas_.plot().right);
    if (right - left < canvas_.pixels(mark.count > 0 ? 70 : 110)) return;
    const std::string_view key = mark.count == 0   ? "chart.unwatched"
                                 : mark.count == 1 ? "chart.watching"
                                                   : "chart.watchingMany";
    const std::string text =
        phrase(language_, key,
               {{"n", mark.count},
                {"path", path_label(timeline_.program->pool()[mark.path], kLabelDataCharacters)}});
    const float offset = canvas_.pixels(kLabelOffset + 1);
    for (const float part : {0.5F, 0.65F, 0.35F, 0.8F, 0.2F, 0.95F, 0.05F}) {
      const float x = left + (right - left) * part;
      if (canvas_.label({text, Typeface::Sans}, {{{x, y - offset}, part}, {{x, y + offset}, part}},
                        canvas_.pen(mark)))
        return;
    }
  }

  /// Gives the y at which it ends.
  float draw_arrow(const Mark& mark, float from_y, float to_y) {
    const bool arrives = !mark.lost && mark.last != kUnfinished;
    const Pen pen = arrow_pen(mark);
    if (!arrives) to_y = from_y + (to_y - from_y) * kStubShare;
    canvas_.line(mark.from, from_y, mark.to, to_y, pen, mark.count > 1 ? 2.6F : kStroke, arrives ? 0 : 4);
    const Point tip{canvas_.near_x(mark.to), to_y};
    if (arrives) canvas_.arrowhead({canvas_.near_x(mark.from), from_y}, tip, ending(mark, pen.ink));
    if (mark.lost) canvas_.symbol(tip, Phase::Fault, ending(mark, Ink::Fault), 4.5F);
    return to_y;
  }

  void draw_arrival(const Mark& mark, const Seat& seat) {
    const float y = draw_arrow(mark, server_y(mark), seat.y);
    const Point at{canvas_.near_x(mark.to) + canvas_.pixels(9), y};
    if (mark.with_kin == 0) return;
    if (y == seat.y) return put_label(with_kin(mark), at, seat.inward, mark.last);
    if (canvas_.has_room({at})) canvas_.label(label_of(with_kin(mark)), {{at}}, arrow_pen(mark));
  }

  void draw_ping(const Mark& mark, const Seat& seat) {
    const Event& event = timeline_.event(mark.first);
    const Point at{canvas_.near_x(mark.from), seat.y};
    const Pen pen = canvas_.pen(mark);
    canvas_.symbol(at, mark.phase, pen, 2.6F);
    const Spot spot{{at.x, at.y + seat.inward * canvas_.pixels(kLabelOffset)}, 0.5F};
    if (event.kind != EventKind::Pinged || !canvas_.has_room(spot)) return;
    canvas_.label({phrase(language_, "chart.pings", {{"n", event.version}}), Typeface::Sans}, {spot},
                  {pen.ink, pen.opacity});
  }

  /// On one `side` of the lane, or else on the other.
  void put_label(const Mark& mark, Point at, float side, std::uint32_t record = kUnfinished) {
    const float offset = side * canvas_.pixels(kLabelOffset);
    const Spot best{{at.x, at.y + offset}};
    const Spot other{{at.x + canvas_.pixels(12), at.y - offset}};
    if (!canvas_.has_room(best) && !canvas_.has_room(other)) return;
    Mark told = mark;
    if (record != kUnfinished) told.first = record;
    canvas_.label(label_of(told), {best, other},
                  record == kUnfinished ? arrow_pen(mark) : ending(mark, arrow_pen(mark).ink));
  }

  [[nodiscard]] MarkLabel label_of(const Mark& mark) const { return mark_label(mark, timeline_, language_); }

  /// A plain reply matters less than its request.
  [[nodiscard]] Pen arrow_pen(const Mark& mark) const {
    Pen pen = canvas_.pen(mark);
    if (mark.phase == Phase::None && timeline_.event(mark.first).kind == EventKind::ReplySent)
      pen.ink = Ink::Muted;
    return pen;
  }

  /// For what shows a mark's last record.
  [[nodiscard]] Pen ending(Mark mark, Ink ink) const {
    mark.first = mark.last;
    Pen pen = canvas_.pen(mark);
    pen.ink = ink;
    return pen;
  }

  [[nodiscard]] Rect band(const Mark& mark, float y, float half) const {
    return {canvas_.near_x(mark.from), y - canvas_.pixels(half), canvas_.near_x(mark.to),
            y + canvas_.pixels(half)};
  }

  [[nodiscard]] float server_y(const Mark& mark) const {
    return seating_.server_ys[timeline_.event(mark.first).server.index];
  }

  Canvas& canvas_;
  const Timeline& timeline_;
  const Seating& seating_;
  Language language_;
  std::vector<Rect> boxes_;
  std::vector<std::pair<const Mark*, float>> bars_to_name_;
};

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
      const auto found = std::ranges::partition_point(actors, [&](const Actor& s) { return s.top < top; });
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
  const bool shown = std::ranges::count(seating.seats, &actor, &Seat::actor) > 0;
  return shown ? view.scroll : std::min(seating.most_scroll, static_cast<float>(actor.top * seating.stretch));
}

void draw_lanes(Canvas& canvas, const Timeline& timeline, const Seating& seating, Language language) {
  Lanes{canvas, timeline, seating, language}.draw();
}

}  // namespace zksim
