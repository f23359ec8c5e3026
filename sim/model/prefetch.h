#pragma once

#include <cstddef>

#include "sim/model/action.h"
#include "sim/model/world.h"

// Thousands of clients do not fit the processor's cache, so whoever goes through them sends for those that
// come soon. Unless these functions are inlined, GCC takes them for doing nothing.
namespace zksim {

inline constexpr std::size_t kCrowd = 1'000;
inline constexpr std::size_t kAhead = 6;

template <class Part>
[[gnu::always_inline]] inline void prefetch(const Part& part) {
  constexpr std::size_t kLine = 64;
#pragma GCC unroll 16
  for (std::size_t at = 0; at < sizeof(Part); at += kLine)
    __builtin_prefetch(reinterpret_cast<const char*>(&part) + at);
}

/// A handle is found through its client, which must therefore be sent for earlier.
[[gnu::always_inline]] inline void prefetch_clients(const World& world, ClientId soon, ClientId later) {
  if (later) prefetch(world.clients[later]);
  if (soon) prefetch(world.handles[world.clients[soon].handle]);
}

[[gnu::always_inline]] inline void prefetch_actions(const World& world, const Fifo<Action>& coming) {
  if (coming.size() < kCrowd) [[likely]]
    return;
  const Action& soon = coming[kAhead];
  const Action& later = coming[2 * kAhead];
  prefetch_clients(world, soon.kind != Action::Kind::ToServer ? soon.client : ClientId{}, later.client);
  if (later.kind <= Action::Kind::ToClient) prefetch(world.connections[ConnectionId{later.subject}]);
  if (soon.kind > Action::Kind::ToClient) return;
  const Fifo<Response>& responses = world.connections[ConnectionId{soon.subject}].to_client;
  __builtin_prefetch(responses.begin());
  if (!responses.empty()) __builtin_prefetch(&responses.front().sent);
}

}  // namespace zksim
