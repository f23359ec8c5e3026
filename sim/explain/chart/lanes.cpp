#include "sim/explain/chart/lanes.h"

#include <algorithm>

#include "sim/explain/captions/labels.h"

namespace zksim {
namespace {

constexpr float kLeastStretch = 0.78F;  // any less, and a row of labels would not fit between two lanes
constexpr float kMostStretch = 1.3F;
constexpr float kLeastServerHeight = 19;
constexpr std::size_t kMostAround = 8;

constexpr float kLabelOffset = 13;  // from a lane to the middle of its labels
constexpr float kLeastNamedHeight = 34;
constexpr float kBoxHalf = 10;
constexpr float kBarHalf = 3.5F;
constexpr float kStroke = 1.6F;
constexpr float kStubShare = 0.55F;  // how much of the way a lost packet's arrow goes

Mark label_count(Mark mark) {
  mark.count = mark.label_count;
  return mark;
}

class Lanes {
 public:
  Lanes(Canvas& canvas, const Timeline& timeline, const LaneLayout& layout, Language language)
      : canvas_{canvas}, timeline_{timeline}, layout_{layout}, language_{language} {}

  /// What is drawn first has the first pick of places for its label.
  void draw() {
    for (const ActorLane& lane : layout_.lanes) draw_callbacks(lane);
    for (const ActorLane& lane : layout_.lanes) draw_client(lane);
    for (std::size_t i = 0; i < timeline_.servers.size(); ++i)
      draw_server(timeline_.servers[i], layout_.server_ys[i]);
    canvas_.avoid_arrows();
    for (const auto& [bar, y] : bars_to_name_) name_bar(*bar, y);
  }

 private:
  void draw_callbacks(const ActorLane& lane) {
    const float half = canvas_.pixels(kBoxHalf);
    boxes_.clear();
    canvas_.for_each_in_view(lane.actor->callbacks, lane.thread_y, [&](const Mark& mark) {
      const Rect rect{canvas_.near_x(mark.from), lane.thread_y - half, canvas_.near_x(mark.to),
                      lane.thread_y + half};
      MarkStyle style = canvas_.style(mark);
      canvas_.box(rect, {.ink = Ink::Panel}, 1);
      canvas_.box(rect, style, 0.18F, 0.85F, 4);
      boxes_.push_back(rect);
      const Rect inside{std::max(rect.left, canvas_.plot().left) + canvas_.pixels(7), rect.top,
                        std::min(rect.right, canvas_.plot().right) - canvas_.pixels(3), rect.bottom};
      style.ink = Ink::Text;
      if (inside.right - inside.left > half * 2 && canvas_.has_room({{inside.left, lane.thread_y}}))
        canvas_.label_within(label_of(mark), inside, style);
    });
    for (const Rect& rect : boxes_) canvas_.reserve(rect);
    canvas_.for_each_in_view(lane.actor->handoffs, lane.thread_y, [&](const Mark& mark) {
      // A callback that has to wait is drawn queuing beside the boxes before it.
      const double bend = std::min(mark.from + kHandoff, mark.to);
      const float queue_y =
          lane.thread_y + lane.inward * (half + (bend < mark.to ? canvas_.pixels(2.5F) : 0));
      canvas_.line(mark.from, lane.y, bend, queue_y, canvas_.style(mark), 1.3F, 2.5F);
      if (bend < mark.to) canvas_.line(bend, queue_y, mark.to, queue_y, canvas_.style(mark), 1.3F, 2.5F);
    });
  }

  void draw_client(const ActorLane& lane) {
    const Actor& actor = *lane.actor;
    canvas_.for_each_in_view(actor.pauses, lane.y, [&](const Mark& mark) {
      canvas_.box(band(mark, lane.y, 9), canvas_.style(mark), 0.14F, 0.4F, 3);
    });
    canvas_.for_each_in_view(actor.watching, lane.y, [&](const Mark& mark) {
      draw_bar(mark, lane.y);
      // A bar needs a name only if the call that began it, which names the path, is out of view.
      if (canvas_.x(mark.from) < canvas_.plot().left) bars_to_name_.emplace_back(&mark, lane.y);
    });
    canvas_.for_each_in_view(actor.sent, lane.y, [&](const Mark& mark) {
      draw_arrow(mark, lane.y, server_y(mark));
      if (mark.label_count > 0)
        put_label(label_count(mark), {canvas_.near_x(mark.from) - canvas_.pixels(2), lane.y}, -lane.inward);
    });
    canvas_.for_each_in_view(actor.received, lane.y, [&](const Mark& mark) { draw_arrival(mark, lane); });
    draw_states(actor, lane.y, -lane.inward);
    canvas_.for_each_in_view(actor.pings, lane.y, [&](const Mark& mark) { draw_ping(mark, lane); });
  }

  void draw_server(const LaneTracks& server, float y) {
    draw_states(server, y, 0);
    canvas_.for_each_in_view(server.received, y, [&](const Mark& mark) {
      MarkStyle style = canvas_.style(mark);
      style.ink = Ink::Muted;
      canvas_.line(mark.from, server_y(mark), mark.to, y, style, 1, 3);
      canvas_.symbol({canvas_.near_x(mark.to), y}, Phase::None, end_style(mark, Ink::Muted), 2.5F);
    });
    canvas_.for_each_in_view(server.watching, y, [&](const Mark& mark) {
      draw_bar(mark, y);
      // When servers' lanes are close together, a name between two of them could be read as either's.
      if (layout_.server_height >= canvas_.pixels(kLeastNamedHeight)) bars_to_name_.emplace_back(&mark, y);
    });
  }

  /// A client's notes go on its outer `side`. For a server `side` is 0, and a note's label ends at its
  /// symbol.
  void draw_states(const LaneTracks& lane, float y, float side) {
    canvas_.for_each_in_view(lane.outages, y, [&](const Mark& mark) {
      canvas_.line(mark.from, y, mark.to, y, canvas_.style(mark), kStroke, 5);
    });
    canvas_.for_each_in_view(lane.notes, y, [&](const Mark& mark) {
      const Point at{canvas_.near_x(mark.from), y};
      canvas_.symbol(at, mark.phase, canvas_.style(mark), 4.5F);
      if (side != 0) return put_label(mark, {at.x - canvas_.pixels(2), y}, side);
      const float offset = canvas_.pixels(kLabelOffset);
      const LabelAnchor above{{at.x - canvas_.pixels(7), y - offset}, 1};
      const LabelAnchor below{{above.at.x, y + offset}, 1};
      if (canvas_.has_room(above) || canvas_.has_room(below))
        canvas_.label(label_of(mark), {above, below}, canvas_.style(mark));
    });
    canvas_.for_each_in_view(lane.symbols, y, [&](const Mark& mark) {
      // A write and the removal that it causes are at one place, so each keeps to its own side.
      const float shift = mark.phase == Phase::Trigger ? -5.5F : mark.phase == Phase::Remove ? 5.5F : 0;
      canvas_.symbol({canvas_.near_x(mark.from), y + canvas_.pixels(shift)}, mark.phase, canvas_.style(mark),
                     4.5F);
    });
  }

  void draw_bar(const Mark& mark, float y) {
    const MarkStyle style = canvas_.style(mark);
    if (mark.count > 0) return canvas_.box(band(mark, y, kBarHalf), style, 0.55F);
    canvas_.line(mark.from, y, mark.to, y, style, 1.2F, 2);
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
                        canvas_.style(mark)))
        return;
    }
  }

  /// Returns the y at which the arrow ends.
  float draw_arrow(const Mark& mark, float from_y, float to_y) {
    const bool arrives = !mark.lost && mark.last != kUnfinished;
    const MarkStyle style = arrow_style(mark);
    if (!arrives) to_y = from_y + (to_y - from_y) * kStubShare;
    canvas_.line(mark.from, from_y, mark.to, to_y, style, mark.count > 1 ? 2.6F : kStroke, arrives ? 0 : 4);
    const Point tip{canvas_.near_x(mark.to), to_y};
    if (arrives) canvas_.arrowhead({canvas_.near_x(mark.from), from_y}, tip, end_style(mark, style.ink));
    if (mark.lost) canvas_.symbol(tip, Phase::Fault, end_style(mark, Ink::Fault), 4.5F);
    return to_y;
  }

  void draw_arrival(const Mark& mark, const ActorLane& lane) {
    const float y = draw_arrow(mark, server_y(mark), lane.y);
    const Point at{canvas_.near_x(mark.to) + canvas_.pixels(9), y};
    if (mark.label_count == 0) return;
    if (y == lane.y) return put_label(label_count(mark), at, lane.inward, mark.last);
    if (canvas_.has_room({at})) canvas_.label(label_of(label_count(mark)), {{at}}, arrow_style(mark));
  }

  void draw_ping(const Mark& mark, const ActorLane& lane) {
    const Event& event = timeline_.event(mark.first);
    const Point at{canvas_.near_x(mark.from), lane.y};
    const MarkStyle style = canvas_.style(mark);
    canvas_.symbol(at, mark.phase, style, 2.6F);
    const LabelAnchor anchor{{at.x, at.y + lane.inward * canvas_.pixels(kLabelOffset)}, 0.5F};
    if (event.kind != EventKind::Pinged || !canvas_.has_room(anchor)) return;
    canvas_.label({phrase(language_, "chart.pings", {{"n", event.pings()}}), Typeface::Sans}, {anchor},
                  {style.ink, style.opacity});
  }

  /// Puts the label on the given `side` of the lane if there is room, or else on the other.
  void put_label(const Mark& mark, Point at, float side, std::uint32_t record = kUnfinished) {
    const float offset = side * canvas_.pixels(kLabelOffset);
    const LabelAnchor best{{at.x, at.y + offset}};
    const LabelAnchor other{{at.x + canvas_.pixels(12), at.y - offset}};
    if (!canvas_.has_room(best) && !canvas_.has_room(other)) return;
    Mark told = mark;
    if (record != kUnfinished) told.first = record;
    canvas_.label(label_of(told), {best, other},
                  record == kUnfinished ? arrow_style(mark) : end_style(mark, arrow_style(mark).ink));
  }

  [[nodiscard]] MarkLabel label_of(const Mark& mark) const { return mark_label(mark, timeline_, language_); }

  /// A reply that registers nothing is muted, since it matters less than its request.
  [[nodiscard]] MarkStyle arrow_style(const Mark& mark) const {
    MarkStyle style = canvas_.style(mark);
    if (mark.phase == Phase::None && timeline_.event(mark.first).kind == EventKind::ReplySent)
      style.ink = Ink::Muted;
    return style;
  }

  /// The style of an arrow's head, which stands for the mark's last record.
  [[nodiscard]] MarkStyle end_style(Mark mark, Ink ink) const {
    mark.first = mark.last;
    MarkStyle style = canvas_.style(mark);
    style.ink = ink;
    return style;
  }

  [[nodiscard]] Rect band(const Mark& mark, float y, float half) const {
    return {canvas_.near_x(mark.from), y - canvas_.pixels(half), canvas_.near_x(mark.to),
            y + canvas_.pixels(half)};
  }

  [[nodiscard]] float server_y(const Mark& mark) const {
    return layout_.server_ys[timeline_.event(mark.first).server.index];
  }

  Canvas& canvas_;
  const Timeline& timeline_;
  const LaneLayout& layout_;
  Language language_;
  std::vector<Rect> boxes_;
  std::vector<std::pair<const Mark*, float>> bars_to_name_;
};

}  // namespace

LaneLayout::LaneLayout(const Timeline& timeline, const Viewport& view) : y_{Timeline::kHeader * view.scale} {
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
    for (; next != actors.end() && lanes.size() < above; ++next) add_actor(*next, 1);
    add_servers(timeline.servers.size(), Timeline::kServerHeight * stretch);
  } else {
    // The servers get half the room, or more if their names need it and a client still fits.
    const float spare = room - (Timeline::kClientHeight + Timeline::kThreadHeight) * stretch;
    const float share = std::max(room / 2, std::min(spare, servers * kLeastServerHeight * view.scale));
    add_servers(timeline.servers.size(), std::min(Timeline::kServerHeight * stretch, share / servers));
    const auto starting_at = [&](double top) {
      const auto found = std::ranges::partition_point(actors, [&](const Actor& s) { return s.top < top; });
      return found == actors.end() && !actors.empty() ? found - 1 : found;
    };
    const auto last_first = starting_at(timeline.actors_height - (bottom - y_) / stretch);
    most_scroll = actors.empty() ? 0 : static_cast<float>(last_first->top * stretch);
    next = std::min(last_first, starting_at(view.scroll / stretch - Timeline::kClientHeight / 2));
  }
  for (; next != actors.end() && y_ + height_of(*next) * stretch <= bottom; ++next) add_actor(*next, -1);
}

void LaneLayout::add_actor(const Actor& actor, float inward) {
  const float height = height_of(actor) * stretch;
  const float inner_edge = inward > 0 ? y_ + height : y_;
  const float y = inner_edge - inward * Timeline::kClientHeight / 2 * stretch;
  lanes.push_back(
      {&actor, y, y - inward * (Timeline::kClientHeight + Timeline::kThreadHeight) / 2 * stretch, inward});
  y_ += height;
}

void LaneLayout::add_servers(std::size_t count, float height) {
  server_height = height;
  for (std::size_t i = 0; i < count; ++i, y_ += height) server_ys.push_back(y_ + height / 2);
}

float scroll_showing(const ChartIndex& index, const Viewport& view, ClientId client) {
  const Timeline& timeline = index.timeline();
  const Actor& actor = timeline.actors[timeline.actor_of[client]];
  const LaneLayout layout{timeline, view};
  const bool shown = std::ranges::count(layout.lanes, &actor, &ActorLane::actor) > 0;
  return shown ? view.scroll : std::min(layout.most_scroll, static_cast<float>(actor.top * layout.stretch));
}

void draw_lanes(Canvas& canvas, const Timeline& timeline, const LaneLayout& layout, Language language) {
  Lanes{canvas, timeline, layout, language}.draw();
}

}  // namespace zksim
