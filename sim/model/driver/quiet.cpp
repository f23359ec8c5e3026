// What has to be over before a step has settled.
#include <algorithm>

#include "sim/model/server/rules.h"

namespace zksim {
namespace {

bool send_thread_is_quiet(const World& world, const Handle& handle) {
  if (handle.phase == SendPhase::Ended) return true;
  if (!handle.alive || !handle.packets.all().empty()) return false;
  const bool linked = world.clients[handle.client].link == Link::Up;
  if (handle.phase == SendPhase::Connected)
    return !linked || world.connections[handle.connection].open_at_server;
  const bool owes_disconnected =
      handle.phase == SendPhase::Cleaning && handle.event_thread.last_state != KeeperState::Disconnected;
  return !owes_disconnected && !(linked && world.leader);
}

}  // namespace

bool is_quiet(const World& world, ClientId id) {
  const Client& client = world.clients[id];
  // Without a leader a client tries to connect again and again, so a step does not wait for those attempts.
  for (const ConnectionId connection : client.connections) {
    const Connection& at = world.connections[connection];
    if (client.link == Link::Held || (!world.leader && !at.session)) continue;
    if (!at.to_server.empty() || (!client.paused && !at.to_client.empty())) return false;
  }
  if (client.paused) return true;
  // NOLINTNEXTLINE(readability-use-anyofallof): all_of is unrolled, which costs more than the one usual item
  for (const HandleId handle : client.handles) {
    const EventThread& events = world.handles[handle].event_thread;
    if (events.busy || !events.waiting_events.empty() || !send_thread_is_quiet(world, world.handles[handle]))
      return false;
  }
  return true;
}

// A step does not wait for a lagging server, or nobody could read from one that is behind.
bool servers_are_quiet(const World& world) {
  return std::none_of(world.servers.begin(), world.servers.end(), [&](const Server& server) {
    return server.serving ? server.lag == 0 && !server.commits.empty() : server.running && has_quorum(world);
  });
}

}  // namespace zksim
