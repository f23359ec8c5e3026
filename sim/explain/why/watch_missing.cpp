// The client held no watch that the write fires.
#include <algorithm>

#include "sim/explain/why/case.h"

namespace zksim {

Account WhyCase::without_a_watch() const {
  if (const auto former = last_mishap()) return *former;
  const std::size_t late = next_registration();
  const std::optional<Account> near = near_miss();
  const bool only_just = late != kNotYet && index_.record(late).step == index_.record(write_).step;
  if (near && !only_just) return *near;
  if (late != kNotYet) return {Fate::TooLate, late};
  const Stint* read = latest(stints(change_.path, Shelf::plain_read()), passing_);
  return {Fate::NeverRegistered, read != nullptr ? read->record : write_};
}

std::optional<Account> WhyCase::last_mishap() const {
  std::optional<Account> last;
  const auto consider = [&](std::optional<Account> other) {
    if (other && (!last || other->responsible > last->responsible)) last = std::move(other);
  };
  for (const WatchSlot& slot : slots_) {
    consider(former_watch(slot));
    const Stint* failed = latest(stints(slot.path, Shelf::failed(slot.manager)), passing_);
    const bool is_fitting = slot.table == Table::Data || slot.table == Table::Child;
    if (failed != nullptr && is_fitting && failed->record <= moment_)
      consider(Account{Fate::ReadFailed, failed->record});
  }
  if (last) consider(other_watch_at(change_.path, Fate::WrongKind));
  return last;
}

std::optional<Account> WhyCase::former_watch(const WatchSlot& slot) const {
  const Stint* held = holding(slot);
  const Stint* added = entry(slot);
  if (held != nullptr && held->record <= moment_ && (added == nullptr || added->from < held->until)) {
    const auto end = end_of_handle(index_, handle_of(*held), std::min(passing_, held->until));
    if (end || held->until <= passing_) return with(end ? *end : end_of_watch(held->until), {held->record});
  }
  if (added == nullptr || slot.table == Table::Exist || was_stored(slot, *added)) return std::nullopt;
  // The server set a watch, but its reply has not reached the client.
  const std::size_t end = added->until <= passing_ ? added->until : lost_;
  if (end == kNotYet) return std::nullopt;
  if (index_[end].reason == Reason::Fired) return with(spent_by(notification_for(end)), {added->record});
  if (index_[end].kind != MessageLost && index_[end].reason != Reason::ConnectionClosed) {
    return Account{index_[end].kind == WatchAdded ? Fate::Overwritten : Fate::Removed, end, {added->record}};
  }
  return Account{Fate::LostWithConnection, end, {added->record, fault_behind(index_, end)}};
}

bool WhyCase::was_stored(const WatchSlot& slot, const Stint& added) const {
  const auto has = [&](Table table) {
    const Stint* held = holding({slot.path, table});
    return held != nullptr && held->record <= moment_ && held->until > added.from &&
           handle_of(*held) == handle_of(added);
  };
  return has(slot.table) || (slot.table == Table::Data && has(Table::Exist));
}

std::optional<Account> WhyCase::other_watch_at(PathId path, Fate fate) const {
  for (const Table table : {Table::Child, Table::Persistent, Table::Data, Table::Exist}) {
    const Stint* held = holding({path, table});
    if (!is_held(held)) continue;
    const bool fits = std::any_of(slots_.begin(), slots_.end(), [&](const WatchSlot& slot) {
      return slot.path == path && slot.table == table;
    });
    if (!fits) return Account{fate, held->record};
  }
  return std::nullopt;
}

std::optional<Account> WhyCase::near_miss() const {
  std::size_t height = 0;
  for (PathId path = change_.path; path; path = pool_.parent(path)) {
    if (auto other = other_watch_at(path, height++ < 2 ? Fate::WrongKind : Fate::NotDirectChild))
      return other;
  }
  return std::nullopt;
}

}  // namespace zksim
