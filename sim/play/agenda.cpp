#include "sim/play/agenda.h"

#include <algorithm>
#include <bit>

namespace zksim {

void Agenda::add_far(const Pending& pending) {
  far_.push_back({.pending = pending, .order = added_++});
  std::push_heap(far_.begin(), far_.end(), later);
}

// Leaves an emptied slot; false if nothing else is due by `now`.
bool Agenda::turn_on(Millis now) {
  filled_ &= ~(std::uint64_t{1} << slot(time_));
  const Millis next = next_time();
  turn_to(std::min(next, now));
  return next <= now;
}

Millis Agenda::next_time() const {
  const Millis far = far_.empty() ? kNever : far_.front().pending.due;
  if (filled_ == 0) return far;
  return std::min(far, time_ + std::countr_zero(std::rotr(filled_, static_cast<int>(slot(time_)))));
}

bool Agenda::later(const Far& a, const Far& b) {
  return std::pair{a.pending.due, a.order} > std::pair{b.pending.due, b.order};
}

// What was far when it was added is older than all in the wheel, and so goes first.
void Agenda::turn_to(Millis time) {
  time_ = time;
  Fifo<Action>& actions = wheel_[slot(time)];
  const auto near = static_cast<std::ptrdiff_t>(actions.size());
  for (; !far_.empty() && far_.front().pending.due == time; far_.pop_back()) {
    std::pop_heap(far_.begin(), far_.end(), later);
    actions.push(far_.back().pending.action);
  }
  std::rotate(actions.begin(), actions.begin() + near, actions.end());
}

}  // namespace zksim
