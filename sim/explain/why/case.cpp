#include "sim/explain/why/case.h"

#include <algorithm>

namespace zksim {
namespace {

/// The watches that a change fires (T1 to T3).
std::vector<WatchSlot> slots_for(const Event& change, const Pool& pool) {
  std::vector<WatchSlot> slots;
  for (const Table table : {Table::Data, Table::Exist, Table::Persistent}) {
    slots.push_back({change.path, table, Manager::Data});
  }
  if (change.op == Op::Delete) slots.push_back({change.path, Table::Child, Manager::Child});
  if (change.op != Op::SetData) {
    for (const Table table : {Table::Child, Table::Persistent}) {
      slots.push_back({pool.parent(change.path), table, Manager::Child});
    }
  }
  for (PathId path = change.path; path; path = pool.parent(path)) {
    slots.push_back({path, Table::PersistentRecursive, Manager::Data});
  }
  return slots;
}

}  // namespace

Account WhyCase::solve() {
  if (change_.kind == TxnOrdered) return {Fate::WriteFailed, write_};
  const bool is_inside = change_.path == setup_.chroot || pool_.is_below(change_.path, setup_.chroot);
  if (!is_inside) return {Fate::OutsideChroot, write_};
  if (const auto sent = follow_notifications()) return with(*sent, {write_});
  find_passing();
  slots_ = slots_for(change_, pool_);
  if (const auto waiting = waiting_for_server()) return *waiting;
  const std::optional<Account> held = among_held_watches();
  return with(held ? *held : without_a_watch(), {was_notified() ? write_ : look_up()});
}

bool WhyCase::is_held(const Stint* stint) const {
  return stint != nullptr && stint->record <= moment_ && stint->until > passing_ &&
         !end_of_handle(index_, handle_of(*stint), passing_);
}

void WhyCase::keep_better(std::optional<Account>& best, std::optional<Account> other) {
  const auto rank = [](const Account& account) { return std::pair{account.fate, account.catch_up}; };
  if (other && (!best || rank(*other) < rank(*best))) best = std::move(other);
}

std::optional<Account> WhyCase::follow_notifications() {
  std::optional<Account> best;
  for (const std::size_t sent : index_.notifications(write_, client_)) {
    if (sent > moment_) break;
    Delivery delivery = follow_notification(index_, sent, moment_);
    lost_ = std::min(lost_, delivery.lost);
    unclaimed_ = unclaimed_ || (!delivery.account && delivery.lost == kNotYet);
    keep_better(best, std::move(delivery.account));
  }
  return best;
}

void WhyCase::find_passing() {
  const std::span<const Stint> all = index_.clients[client_].attachments;
  passing_ = write_;
  const Stint* current = latest(all, write_);
  for (const Stint* at = current != nullptr ? current : all.data();
       at != all.data() + all.size() && at->from <= moment_; ++at) {
    const std::size_t left = at == &all.back() ? at->until : std::min(at->until, (at + 1)->from);
    if (left < write_) continue;
    const std::size_t applied = index_.applied(write_, index_[at->record].server);
    if (applied < at->from) return;
    if (applied < left && applied <= moment_) {
      passing_ = applied;
      return;
    }
    passing_ = left > moment_ ? moment_ : index_.end_of_action(left);
    if (left > moment_) behind_ = at;
  }
}

std::size_t WhyCase::look_up() const {
  const std::size_t applied =
      index_[passing_].kind == NodeChanged ? passing_ : index_.applied(write_, change_.server);
  return applied <= moment_ && index_[applied].kind == NodeChanged ? applied : write_;
}

std::optional<Account> WhyCase::waiting_for_server() const {
  if (behind_ == nullptr) return std::nullopt;
  const Event& attached = index_[behind_->record];
  for (const WatchSlot& slot : slots_) {
    const Stint* added = entry(slot);
    if (added == nullptr || added->until <= moment_ ||
        index_[added->record].connection != attached.connection)
      continue;
    const std::size_t lag = latest(index_.lags[attached.server], moment_);
    if (lag == kNotYet || index_[lag].amount == 0) return Account{Fate::OnItsWay, write_, {added->record}};
    return Account{Fate::ServerLagging, lag, {added->record, write_}};
  }
  return std::nullopt;
}

std::size_t WhyCase::notification_for(std::size_t fired) const {
  const auto all = index_.notifications(index_.cause(fired, {ChangeOrdered}), client_);
  return *std::find_if(all.begin(), all.end(), [&](std::size_t sent) {
    return index_[sent].connection == index_[fired].connection && index_[sent].path == index_[fired].path;
  });
}

Account WhyCase::spent_by(std::size_t sent) const {
  const bool by_write = index_[sent].reason != Reason::CatchUp;
  return {Fate::Spent, sent, {by_write ? index_.cause(sent, {ChangeOrdered}) : kNotYet, next_registration()}};
}

Account WhyCase::end_of_watch(std::size_t removed) const {
  const Reason reason = index_[removed].reason;
  if (reason == Reason::Fired) return spent_by(index_.cause(removed, {NotificationSent}));
  if (reason == Reason::Removal) return {Fate::Removed, removed};
  return {Fate::LostWithConnection, removed, {fault_behind(index_, removed)}, CatchUp::Disabled};
}

std::size_t WhyCase::next_registration() const {
  std::size_t first = kNotYet;
  for (const WatchSlot& slot : slots_) {
    const auto later = after(stints(slot.path, Shelf::held(slot.table)), passing_);
    if (!later.empty() && later.front().record <= moment_) first = std::min(first, later.front().record);
  }
  return first;
}

}  // namespace zksim
