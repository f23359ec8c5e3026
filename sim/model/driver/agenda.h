#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "sim/base/fifo.h"
#include "sim/model/action.h"

namespace zksim {

/// Traffic puts these off without a word to the agenda. All others are made pending for their very time.
[[nodiscard]] constexpr bool can_slip(Action::Kind kind) {
  return kind >= Action::Kind::Timeout && kind <= Action::Kind::Idle;
}

/// Pending actions by due time and, within one, in the order they were added. Packets and threads, which are
/// most of them, take a slot of a small wheel; only far timers pay for a search.
class Agenda {
 public:
  /// What is overdue counts as due `now`.
  void add(const Pending& pending, Millis now) {
    const Millis due = std::max(pending.due, now);
    if (due == time_) {
      present_.push(pending.action);
    } else if (due - time_ < kSlots) [[likely]] {
      wheel_[slot(due)].push(pending.action);
      filled_ |= std::uint64_t{1} << slot(due);
    } else {
      add_far({pending.action, due});
    }
  }
  /// Whether an action is due by `now`, which never goes back.
  [[nodiscard]] bool has_due(Millis now) { return !present_.empty() || turn_on(now); }
  /// The next of those. It stays until the next `add`.
  [[nodiscard]] const Action& take() { return present_.take(); }
  /// What `take` will give next at this time.
  [[nodiscard]] const Fifo<Action>& present() const { return present_; }
  /// Those with an action here, each once and in order.
  [[nodiscard]] std::vector<ClientId> clients() const;
  /// When none is due: the time of the next action, or kNever.
  [[nodiscard]] Millis next_time() const;

 private:
  static constexpr Millis kSlots = 64;

  [[nodiscard]] static std::size_t slot(Millis time) { return static_cast<std::size_t>(time) % kSlots; }
  void add_far(const Pending& pending);
  bool turn_on(Millis now);
  void turn_to(Millis time);

  Millis time_ = 0;  // of `present_`; the wheel holds the times after it, up to kSlots on
  Fifo<Action> present_;
  std::uint64_t filled_ = 0;  // a bit a slot
  std::array<Fifo<Action>, kSlots> wheel_;
  std::map<Millis, std::vector<Action>> far_;  // many clients' timers share few times
};

}  // namespace zksim
