#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "sim/base/fifo.h"
#include "sim/model/action.h"

namespace zksim {

/// Pending actions by due time and, within one, in the order they were added. Those of the next few
/// milliseconds are in a timing wheel, and later ones in a map.
///
/// A packet moves a timer's deadline but not its entry here, so a timer may come up early and be added again.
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
  [[nodiscard]] bool has_due(Millis now) { return !present_.empty() || advance(now); }
  /// The next action that is due. The reference is valid until the next `add`.
  [[nodiscard]] const Action& take() { return present_.take(); }
  /// The clients with an action here, each once and in order.
  [[nodiscard]] std::vector<ClientId> clients() const;
  /// The time of the next action, or kNever. Only for when none is due.
  [[nodiscard]] Millis next_time() const;

 private:
  static constexpr Millis kSlots = 64;

  [[nodiscard]] static std::size_t slot(Millis time) { return static_cast<std::size_t>(time) % kSlots; }
  void add_far(const Pending& pending);
  bool advance(Millis now);
  void advance_to(Millis time);

  Millis time_ = 0;  // of `present_`; the wheel holds the times after it, up to kSlots on
  Fifo<Action> present_;
  std::uint64_t filled_ = 0;  // a bit for each slot that is not empty
  std::array<Fifo<Action>, kSlots> wheel_;
  std::map<Millis, std::vector<Action>> far_;  // many clients' timers share few times
};

}  // namespace zksim
