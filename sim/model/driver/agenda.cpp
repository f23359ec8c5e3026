#include "sim/model/driver/agenda.h"

#include <tsl/robin_set.h>

#include <algorithm>
#include <bit>

namespace zksim {

[[gnu::noinline]] void Agenda::add_far(const Pending& pending) {
  far_[pending.due].push_back(pending.action);
}

// Moves on from a time that has no action left. False if nothing else is due by `now`.
[[gnu::noinline]] bool Agenda::advance(Millis now) {
  const Millis next = next_time();
  advance_to(std::min(next, now));
  return next <= now;
}

Millis Agenda::next_time() const {
  const Millis far = far_.empty() ? kNever : far_.begin()->first;
  if (filled_ == 0) return far;
  return std::min(far, time_ + std::countr_zero(std::rotr(filled_, static_cast<int>(slot(time_)))));
}

std::vector<ClientId> Agenda::clients() const {
  std::vector<ClientId> clients;
  const auto add_those_of = [&](const auto& actions) {
    for (const Action& action : actions) {
      if (action.client) clients.push_back(action.client);
    }
  };
  add_those_of(present_);
  for (const Fifo<Action>& near : wheel_) add_those_of(near);
  for (const auto& [time, far] : far_) add_those_of(far);
  std::sort(clients.begin(), clients.end());
  clients.erase(std::unique(clients.begin(), clients.end()), clients.end());
  return clients;
}

// The map's actions for a time were added before the wheel's, and so go first.
void Agenda::advance_to(Millis time) {
  time_ = time;
  if (!far_.empty() && far_.begin()->first == time) {
    // Each reconnect adds the session's timer again. Unless duplicates are dropped, all are put off for ever.
    tsl::robin_set<std::uint64_t, Spread> timers;
    for (const Action action : far_.begin()->second) {
      const std::uint64_t key = static_cast<std::uint64_t>(action.kind) << 32U | action.subject;
      if (!action.is_timer() || timers.insert(key).second) present_.push(action);
    }
    far_.erase(far_.begin());
  }
  Fifo<Action>& near = wheel_[slot(time)];
  filled_ &= ~(std::uint64_t{1} << slot(time));
  if (present_.empty()) std::swap(present_, near);
  while (!near.empty()) present_.push(near.take());
}

}  // namespace zksim
