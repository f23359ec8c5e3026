#include "gui/draw/widgets.h"
#include "gui/stage/names.h"
#include "gui/stage/traffic.h"

namespace zksim::gui {
namespace {

constexpr float kOneLine = 25;
constexpr float kTwoLines = 42;
constexpr float kParcelGap = 4;
constexpr float kArrow = 15;

struct Lines {
  std::string first;
  std::string second;
};

Lines lines_of(const Parcel& parcel, bool two) {
  const std::size_t space = parcel.label.find(' ');
  if (!two || space == std::string::npos || parcel.label.size() <= 12) return {parcel.label, ""};
  const std::string rest = parcel.label.substr(space + 1);
  return {parcel.label.substr(0, space), parcel.notification ? tr("noData", {{"path", rest}}) : rest};
}

/// It slides out from under the card that sent it.
Box place_parcel(const View& view, const Parcel& parcel, const Lines& lines, const Box& lane) {
  const float wanted =
      std::max(width_of(lines.first, Face::MonoSmall) + kArrow, width_of(lines.second, Face::MonoSmall)) + 20;
  const float width = std::min(wanted, lane.width() - 8);
  const float travel = lane.width() - 8 - width;
  const float target = 4 + travel * parcel.progress;
  const float ahead = ease(parcel.key, target, view.playhead.stepped ? -width : target);
  const float left = parcel.to_server ? lane.left + ahead : lane.right - ahead - width;
  return Box{left, lane.top, left + width, lane.bottom}.with_height(lines.second.empty() ? kOneLine
                                                                                         : kTwoLines);
}

void draw_parcel(const Parcel& parcel, const Lines& lines, const Box& box) {
  const Ink ink = ink_of(parcel.phase);
  fill(box, Ink::Ground, 9);
  outline(box, parcel.phase == Phase::None ? Ink::Muted : ink, 9, 1.5F);
  Box inside = box.inset(10, 3);
  if (!lines.second.empty())
    label(inside.take_bottom(inside.height() / 2), lines.second,
          {Face::MonoSmall, Ink::Muted, Align::Centre});
  inside =
      inside.inset(std::max(0.F, (inside.width() - width_of(lines.first, Face::MonoSmall) - kArrow) / 2), 0);
  const Point arrow =
      (parcel.to_server ? inside.take_right(kArrow).take_right(8) : inside.take_left(kArrow).take_left(8))
          .centre();
  arrowhead(arrow, 8, parcel.to_server ? Towards::Right : Towards::Left, ink);
  label(inside, lines.first, {Face::MonoSmall, ink});
}

/// One above the other, as many as the band has room for.
void draw_traffic(const StageView& stage, const Traffic& traffic, const Box& band, ClientId client) {
  const auto fitting = [&](float height) {
    return static_cast<std::size_t>((band.height() + kParcelGap) / (height + kParcelGap));
  };
  const bool roomy = fitting(kTwoLines) >= traffic.count;
  const bool all = std::min(fitting(kOneLine), traffic.parcels.size()) == traffic.count;
  const std::size_t shown = all ? traffic.count : std::min(fitting(kOneLine) - 1, traffic.parcels.size());
  const float pitch = (roomy ? kTwoLines : kOneLine) + kParcelGap;
  Box rest = band.with_height(pitch * static_cast<float>(shown + (all ? 0 : 1)));
  const Clip clip{band.inset(0, -4)};
  for (const Parcel& parcel : std::span{traffic.parcels}.first(shown)) {
    const Lines lines = lines_of(parcel, roomy);
    const Box box = place_parcel(stage.view, parcel, lines, rest.take_top(pitch));
    draw_parcel(parcel, lines, box);
    if (client) stage.menu.attach(box, {.kind = Thing::Kind::Packet, .client = client});
  }
  if (!all)
    label(rest, tr("morePackets", {{"n", traffic.count - shown}}), {Face::Small, Ink::Muted, Align::Centre});
}

void draw_wire(const Box& band, Point end, Colour colour, float dash) {
  line(band.left_middle(), band.right_middle(), colour, 2, dash);
  if (end.x > band.right) curve(band.right_middle(), end, colour, 2, dash);
}

void draw_fault(Link link, const Box& band, bool alone) {
  const Point at = alone ? band.centre() : band.left_middle() + Point{12, 0};
  fill(Box::around(at, alone ? 36 : 20, 12), Ink::Panel);
  if (link == Link::Held) {
    for (const float side : {-3.5F, 3.5F}) fill(Box::around(at + Point{side, 0}, 3.5F, 14), Ink::Fault);
  } else {
    cross(at, 11, Ink::Fault);
  }
  const std::string_view key = link == Link::Cut ? "cut" : (link == Link::Silent ? "partitioned" : "held");
  const Box words = Box::around(at + Point{0, 19}, band.width(), 16);
  if (alone) explain_term(label(words, tr(key), {Face::Small, Ink::Fault, Align::Centre}), key);
}

}  // namespace

void draw_link(const StageView& stage, ClientId client, const Box& band, Point end) {
  const Link link = stage.view.world().clients[client].link;
  const Thing thing{.kind = Thing::Kind::Link, .client = client};
  const Box wire = band.with_height(26);
  const bool broken = link == Link::Cut || link == Link::Silent;
  const bool connected = is_connected(stage.view.world(), client);
  if (hovered(wire)) fill(wire.inset(3, 3), {Ink::Muted, 0.14F}, 6);
  const Handle* handle = handle_of(stage.view.world(), client);
  const bool gone = stage.view.world().clients[client].killed || (handle != nullptr && !handle->alive);
  draw_wire(band, gone ? Point{} : end,
            broken ? Colour{Ink::Fault} : Colour{Ink::Muted, connected ? 1 : 0.4F},
            broken || !connected ? 5 : 0);
  stage.menu.attach(wire, thing);
  note_shown(thing_name(stage.view, thing), wire, false);
  const Traffic traffic = traffic_of(stage, client);
  if (link != Link::Up) draw_fault(link, band, traffic.count == 0);
  draw_traffic(stage, traffic, band, client);
}

void draw_group_link(const StageView& stage, ClientRange clients, const Box& band,
                     std::span<const Point> ends) {
  std::vector<bool> used(ends.size());
  for (std::uint32_t member = 0; member < clients.count; ++member) {
    const ClientId client{clients.first.index + member};
    if (is_connected(stage.view.world(), client))
      used[handle_of(stage.view.world(), client)->server.index] = true;
  }
  const bool any = std::ranges::find(used, true) != used.end();
  for (const float side : {-4.F, 0.F, 4.F}) {
    line(band.left_middle() + Point{0, side}, band.right_middle() + Point{0, side},
         {Ink::Muted, any ? 0.8F : 0.4F}, 1, any ? 0 : 5);
  }
  for (std::size_t server = 0; server < ends.size(); ++server) {
    if (used[server] && ends[server].x > band.right) curve(band.right_middle(), ends[server], Ink::Muted, 2);
  }
  draw_traffic(stage, traffic_of(stage, clients), band, {});
}

}  // namespace zksim::gui
