// The client held a watch that the write fires, and yet was not told of it at the time.
#include <algorithm>

#include "sim/explain/why/case.h"

namespace zksim {

std::optional<Account> WhyCase::among_held_watches() const {
  std::optional<Account> best;
  for (const WatchSlot& slot : slots_) {
    const Stint* held = holding(slot);
    const Stint* added = entry(slot);
    if (!is_held(held) || added == nullptr) continue;
    Account account = with(follow_held(slot, *held, *added), {held->record});
    // If another watch did fire, then it does not matter that this one was gone.
    const bool was_gone =
        added->until <= passing_ && account.fate >= Fate::Spent && account.fate <= Fate::Overwritten;
    if (!was_gone || !was_notified()) keep_better(best, std::move(account));
  }
  return best;
}

Account WhyCase::follow_held(const WatchSlot& slot, const Stint& held, const Stint& added) const {
  if (unclaimed_ && held.until <= moment_) return end_of_watch(held.until);
  std::size_t loss = lost_;
  if (added.until <= passing_) {
    const Reason reason = index_[added.until].reason;
    if (reason == Reason::Overwritten) return {Fate::Overwritten, added.until};
    if (reason == Reason::Removal) return {Fate::Removed, added.until};
    loss = added.until;
    if (reason == Reason::Fired) {
      const std::size_t sent = notification_for(added.until);
      loss = follow_notification(index_, sent, moment_).lost;
      if (loss == kNotYet) return spent_by(sent);
    }
  }
  if (loss == kNotYet) loss = std::min(index_.hung_up[index_[added.record].connection], added.until);
  if (loss > moment_) return {Fate::OnItsWay, write_};
  return with(catch_up(slot, held, added, loss), {loss, fault_behind(index_, loss)});
}

Account WhyCase::catch_up(const WatchSlot& slot, const Stint& held, const Stint& added,
                          std::size_t loss) const {
  const auto lost = [&](CatchUp outlook) { return Account{Fate::LostWithConnection, loss, {}, outlook}; };
  if (!is_one_shot(slot.table))
    return lost(setup_.disable_auto_watch_reset ? CatchUp::Disabled : CatchUp::Persistent);
  for (const Stint& attempt : after(stints(slot.path, Shelf::catch_up(slot.manager)), added.from)) {
    const Event& event = index_[attempt.record];
    if (attempt.record > std::min(moment_, held.until) || event.handle != handle_of(held)) break;
    const bool knows_write = index_.applied(write_, event.server) < attempt.record;
    if (event.kind == WatchAdded) {
      if (!knows_write) continue;
      return with(lost(slot.table == Table::Exist ? CatchUp::Undone : CatchUp::Missed), {attempt.record});
    }
    Delivery delivery = follow_notification(index_, attempt.record, moment_);
    if (!delivery.account) continue;
    if (!knows_write) return spent_by(attempt.record);
    if (!was_told(delivery.account->fate)) return *delivery.account;
    const std::size_t started =
        delivery.account->fate == Fate::Told ? delivery.account->responsible : delivery.account->chain.back();
    return {Fate::CaughtUp, started, {attempt.record}};
  }
  if (const auto end = end_of_handle(index_, handle_of(held), std::min(moment_, held.until))) return *end;
  if (held.until <= moment_) return end_of_watch(held.until);
  if (setup_.disable_auto_watch_reset) return lost(CatchUp::Disabled);
  const bool is_gone =
      slot.table == Table::Exist && index_[latest(index_.changes[slot.path], moment_)].op == Op::Delete;
  return lost(is_gone ? CatchUp::Undone : CatchUp::Will);
}

}  // namespace zksim
