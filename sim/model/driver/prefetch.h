#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "sim/model/action.h"
#include "sim/model/world.h"

// Thousands of clients do not fit the processor's cache, so the loops over them prefetch those that come
// soon. These functions must be inlined, or GCC finds that they have no effect and drops the calls.
namespace zksim {

inline constexpr std::size_t kCrowd = 1'000;  // fewer fit the cache
inline constexpr std::size_t kAhead = 6;      // how many turns early a prefetch comes

template <class Part>
[[gnu::always_inline]] inline void prefetch(const Part& part) {
  constexpr std::size_t kLine = 64;
#pragma GCC unroll 16
  for (std::size_t at = 0; at < sizeof(Part) + kLine - 1; at += kLine)
    __builtin_prefetch(reinterpret_cast<const char*>(&part) + std::min(at, sizeof(Part) - 1));
}

/// The packet at the head, or the slot that the next one will take.
template <class Message>
[[gnu::always_inline]] inline void prefetch_head(const Fifo<Message>& queue) {
  if (queue.begin() != nullptr) prefetch(*queue.begin());
}

/// A handle is found through its client, and a packet through its connection, so those are fetched earlier.
[[gnu::always_inline]] inline void prefetch_actions(const World& world, const Fifo<Action>& coming) {
  if (coming.size() < kCrowd) [[likely]]
    return;
  const Action& soon = coming[kAhead];
  const Action& later = coming[2 * kAhead];
  if (later.client) prefetch(world.clients[later.client]);
  if (later.family() == Action::Family::Packet) prefetch(world.connections[ConnectionId{later.subject}]);
  if (soon.client && soon.kind != Action::Kind::ToServer)
    prefetch(world.handles[world.clients[soon.client].handle]);
  if (soon.family() != Action::Family::Packet) return;
  const Connection& connection = world.connections[ConnectionId{soon.subject}];
  prefetch_head(connection.to_client);
  if (soon.kind == Action::Kind::ToServer) prefetch_head(connection.to_server);
}

/// For the loop that asks clients whether they are quiet, from the last to the first.
[[gnu::always_inline]] inline void prefetch_clients(const World& world, std::span<const ClientId> left) {
  if (left.size() < kCrowd) [[likely]]
    return;
  const auto ahead = [&](std::size_t turns) -> const Client& {
    return world.clients[left[left.size() - turns * kAhead]];
  };
  prefetch(ahead(3));
  __builtin_prefetch(ahead(2).connections.data());
  __builtin_prefetch(ahead(2).handles.data());
  prefetch(world.handles[ahead(2).handle]);
  if (!ahead(1).connections.empty()) prefetch(world.connections[ahead(1).connections.front()]);
}

}  // namespace zksim
