#include <fmt/format.h>

#include <string>
#include <type_traits>
#include <vector>

#include "gui/draw/widgets.h"
#include "gui/stage/cards.h"
#include "sim/explain/captions/labels.h"
#include "sim/model/sink.h"

namespace zksim::gui {
namespace {

/// A packet as it is drawn.
struct PacketBox {
  std::string key;  // the same from frame to frame
  std::string label;
  bool to_server = false;
  bool notification = false;
  Phase phase{};
  float progress = 0;  // 1 once it has arrived
};

struct Traffic {
  std::vector<PacketBox> packets;  // the first few in each direction
  std::size_t count = 0;           // of all packets on the link
};

using enum EventKind;

constexpr std::size_t kMostEachWay = 3;

template <class Message>
PacketBox packet_box(const View& view, ConnectionId connection, const Message& message) {
  const Millis latency = view.program.setup().clients[view.world().connections[connection].client].latency;
  const float elapsed =
      static_cast<float>(view.world().now - message.sent) / static_cast<float>(std::max<Millis>(latency, 1));
  PacketBox packet{.label = packet_label(message, view.pool()),
                   .to_server = std::is_same_v<Message, Request>,
                   .phase = packet_phase(message),
                   .progress = 0.25F + 0.5F * std::min(elapsed, 1.F)};
  if constexpr (std::is_same_v<Message, Response>)
    packet.notification = message.kind == Response::Kind::Notification;
  packet.key = fmt::format("packet {} {} {} {}", connection.index, message.xid, message.sent, packet.label);
  return packet;
}

template <class Message>
void add(Traffic& traffic, const View& view, ConnectionId connection, const Fifo<Message>& queue) {
  traffic.count += queue.size();
  for (std::size_t place = 0; place < std::min(queue.size(), kMostEachWay); ++place) {
    traffic.packets.push_back(packet_box(view, connection, queue[place]));
  }
}

std::optional<PacketBox> arrival(const StageView& stage, ClientId client) {
  const World* before = stage.scene.before();
  std::optional<PacketBox> packet;
  if (before == nullptr) return packet;
  for (const Record& record : stage.scene.recent(stage.view)) {
    const Event& event = record.event;
    if (event.client != client || !before->connections.has(event.connection)) continue;
    const Connection& connection = before->connections[event.connection];
    const EventKinds kind = event_kinds({event.kind});
    if (event.kind == ReplySent) return std::nullopt;  // the request has had its answer
    if (event.kind == RequestReceived && !connection.to_server.empty()) {
      packet = packet_box(stage.view, event.connection, connection.to_server.front());
    } else if ((kind & event_kinds({ReplyReceived, NotificationReceived, Connected})) != 0 &&
               !connection.to_client.empty()) {
      packet = packet_box(stage.view, event.connection, connection.to_client.front());
    }
  }
  if (packet) packet->progress = 1;
  return packet;
}

template <class Message>
void add_together(Traffic& traffic, const View& view, ClientRange clients, Fifo<Message> Connection::*way) {
  std::size_t count = 0;
  ConnectionId first;
  for (std::uint32_t member = 0; member < clients.count; ++member) {
    for (const ConnectionId connection :
         view.world().clients[ClientId{clients.first.index + member}].connections) {
      count += (view.world().connections[connection].*way).size();
      if (count > 0 && !first) first = connection;
    }
  }
  if (!first) return;
  PacketBox packet = packet_box(view, first, (view.world().connections[first].*way).front());
  packet.key = fmt::format("group {} {}", clients.first.index, packet.to_server);
  packet.label = fmt::format("{} × {}", packet.label.substr(0, packet.label.find(' ')), count);
  packet.notification = false;
  traffic.packets.push_back(packet);
  ++traffic.count;
}

/// The packets on a client's link, and the one whose arrival is the action on show.
Traffic traffic_of(const StageView& stage, ClientId client) {
  Traffic traffic;
  const std::optional<PacketBox> arrived = arrival(stage, client);
  if (arrived) traffic = {{*arrived}, 1};
  for (const ConnectionId id : stage.view.world().clients[client].connections) {
    const Fifo<Request>& waiting = stage.view.world().connections[id].waiting;
    if (!arrived && !waiting.empty()) {
      traffic.packets.emplace_back(packet_box(stage.view, id, waiting.front())).progress = 1;
      ++traffic.count;
    }
    add(traffic, stage.view, id, stage.view.world().connections[id].to_client);
    add(traffic, stage.view, id, stage.view.world().connections[id].to_server);
  }
  return traffic;
}

/// One box for all of a group's packets in each direction.
Traffic traffic_of(const StageView& stage, ClientRange clients) {
  Traffic traffic;
  add_together(traffic, stage.view, clients, &Connection::to_client);
  add_together(traffic, stage.view, clients, &Connection::to_server);
  return traffic;
}

constexpr float kOneLine = 25;
constexpr float kTwoLines = 42;
constexpr float kPacketGap = 4;
constexpr float kArrow = 15;

struct PacketLabel {
  std::string first;
  std::string second;
};

PacketLabel lines_of(const PacketBox& packet, bool two) {
  const std::size_t space = packet.label.find(' ');
  if (!two || space == std::string::npos || packet.label.size() <= 12) return {packet.label, ""};
  const std::string rest = packet.label.substr(space + 1);
  return {packet.label.substr(0, space), packet.notification ? tr("noData", {{"path", rest}}) : rest};
}

/// Where a packet is in its lane. It slides out from under the card that sent it.
Box place_packet(const View& view, const PacketBox& packet, const PacketLabel& lines, const Box& lane) {
  const float wanted =
      std::max(width_of(lines.first, Face::MonoSmall) + kArrow, width_of(lines.second, Face::MonoSmall)) + 20;
  const float width = std::min(wanted, lane.width() - 8);
  const float travel = lane.width() - 8 - width;
  const float target = 4 + travel * packet.progress;
  const float ahead = ease(packet.key, target, view.playhead.stepped ? -width : target);
  const float left = packet.to_server ? lane.left + ahead : lane.right - ahead - width;
  return Box{left, lane.top, left + width, lane.bottom}.with_height(lines.second.empty() ? kOneLine
                                                                                         : kTwoLines);
}

void draw_packet(const PacketBox& packet, const PacketLabel& lines, const Box& box) {
  const Ink ink = ink_of(packet.phase);
  fill(box, Ink::Ground, 9);
  outline(box, packet.phase == Phase::None ? Ink::Muted : ink, 9, 1.5F);
  Box inside = box.inset(10, 3);
  if (!lines.second.empty())
    label(inside.take_bottom(inside.height() / 2), lines.second,
          {Face::MonoSmall, Ink::Muted, Align::Centre});
  inside =
      inside.inset(std::max(0.F, (inside.width() - width_of(lines.first, Face::MonoSmall) - kArrow) / 2), 0);
  const Point arrow =
      (packet.to_server ? inside.take_right(kArrow).take_right(8) : inside.take_left(kArrow).take_left(8))
          .centre();
  arrowhead(arrow, 8, packet.to_server ? Direction::Right : Direction::Left, ink);
  label(inside, lines.first, {Face::MonoSmall, ink});
}

/// Draws the packets one above the other, as many as the band has room for.
void draw_traffic(const StageView& stage, const Traffic& traffic, const Box& band, ClientId client) {
  const auto fitting = [&](float height) {
    return static_cast<std::size_t>((band.height() + kPacketGap) / (height + kPacketGap));
  };
  const bool roomy = fitting(kTwoLines) >= traffic.count;
  const bool all = std::min(fitting(kOneLine), traffic.packets.size()) == traffic.count;
  const std::size_t shown = all ? traffic.count : std::min(fitting(kOneLine) - 1, traffic.packets.size());
  const float pitch = (roomy ? kTwoLines : kOneLine) + kPacketGap;
  Box rest = band.with_height(pitch * static_cast<float>(shown + (all ? 0 : 1)));
  const Clip clip{band.inset(0, -4)};
  for (const PacketBox& packet : std::span{traffic.packets}.first(shown)) {
    const PacketLabel lines = lines_of(packet, roomy);
    const Box box = place_packet(stage.view, packet, lines, rest.take_top(pitch));
    draw_packet(packet, lines, box);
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
