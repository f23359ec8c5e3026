#include "gui/stage/traffic.h"

#include <fmt/format.h>

#include <type_traits>

#include "sim/explain/captions/labels.h"
#include "sim/model/sink.h"

namespace zksim::gui {
namespace {

using enum EventKind;

constexpr std::size_t kMostEachWay = 3;

template <class Message>
Parcel parcel_of(const View& view, ConnectionId connection, const Message& message) {
  const Millis latency = view.program.setup().clients[view.world().connections[connection].client].latency;
  const float elapsed =
      static_cast<float>(view.world().now - message.sent) / static_cast<float>(std::max<Millis>(latency, 1));
  Parcel parcel{.label = packet_label(message, view.pool()),
                .to_server = std::is_same_v<Message, Request>,
                .phase = packet_phase(message),
                .progress = 0.25F + 0.5F * std::min(elapsed, 1.F)};
  if constexpr (std::is_same_v<Message, Response>)
    parcel.notification = message.kind == Response::Kind::Notification;
  parcel.key = fmt::format("packet {} {} {} {}", connection.index, message.xid, message.sent, parcel.label);
  return parcel;
}

template <class Message>
void add(Traffic& traffic, const View& view, ConnectionId connection, const Fifo<Message>& queue) {
  traffic.count += queue.size();
  for (std::size_t place = 0; place < std::min(queue.size(), kMostEachWay); ++place) {
    traffic.parcels.push_back(parcel_of(view, connection, queue[place]));
  }
}

std::optional<Parcel> arrival(const StageView& stage, ClientId client) {
  const World* before = stage.scene.before();
  std::optional<Parcel> parcel;
  if (before == nullptr) return parcel;
  for (const Record& record : stage.scene.recent(stage.view)) {
    const Event& event = record.event;
    if (event.client != client || !before->connections.has(event.connection)) continue;
    const Connection& connection = before->connections[event.connection];
    const EventKinds kind = event_kinds({event.kind});
    if (event.kind == ReplySent) return std::nullopt;  // the request has had its answer
    if (event.kind == RequestReceived && !connection.to_server.empty()) {
      parcel = parcel_of(stage.view, event.connection, connection.to_server.front());
    } else if ((kind & event_kinds({ReplyReceived, NotificationReceived, Connected})) != 0 &&
               !connection.to_client.empty()) {
      parcel = parcel_of(stage.view, event.connection, connection.to_client.front());
    }
  }
  if (parcel) parcel->progress = 1;
  return parcel;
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
  Parcel parcel = parcel_of(view, first, (view.world().connections[first].*way).front());
  parcel.key = fmt::format("group {} {}", clients.first.index, parcel.to_server);
  parcel.label = fmt::format("{} × {}", parcel.label.substr(0, parcel.label.find(' ')), count);
  parcel.notification = false;
  traffic.parcels.push_back(parcel);
  ++traffic.count;
}

}  // namespace

Traffic traffic_of(const StageView& stage, ClientId client) {
  Traffic traffic;
  const std::optional<Parcel> arrived = arrival(stage, client);
  if (arrived) traffic = {{*arrived}, 1};
  for (const ConnectionId id : stage.view.world().clients[client].connections) {
    const Fifo<Request>& waiting = stage.view.world().connections[id].waiting;
    if (!arrived && !waiting.empty()) {
      traffic.parcels.emplace_back(parcel_of(stage.view, id, waiting.front())).progress = 1;
      ++traffic.count;
    }
    add(traffic, stage.view, id, stage.view.world().connections[id].to_client);
    add(traffic, stage.view, id, stage.view.world().connections[id].to_server);
  }
  return traffic;
}

Traffic traffic_of(const StageView& stage, ClientRange clients) {
  Traffic traffic;
  add_together(traffic, stage.view, clients, &Connection::to_client);
  add_together(traffic, stage.view, clients, &Connection::to_server);
  return traffic;
}

}  // namespace zksim::gui
