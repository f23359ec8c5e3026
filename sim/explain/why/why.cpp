#include "sim/explain/why/why.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "sim/explain/why/delivery.h"

namespace zksim {
namespace {

using enum EventKind;

/// A place in a client's tables, with the server's entry that goes with it.
struct WatchSlot {
  PathId path;
  Table table{};
  Manager manager{};

  [[nodiscard]] Shelf entry() const {
    return Shelf::entry(manager, is_one_shot(table)           ? WatcherMode::Standard
                                 : table == Table::Persistent ? WatcherMode::Persistent
                                                              : WatcherMode::PersistentRecursive);
  }
};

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

/// The account with more records in its chain.
[[nodiscard]] inline Account with(Account account, std::initializer_list<std::size_t> records) {
  account.chain.insert(account.chain.end(), records);
  return account;
}

/// One write and one client, as of one moment.
class WhyCase {
 public:
  WhyCase(const WhyIndex& index, std::size_t write, ClientId client, std::size_t moment)
      : index_{index},
        pool_{index.history.program().pool()},
        setup_{index.history.program().setup().clients[client]},
        write_{write},
        change_{index[write]},
        client_{client},
        moment_{moment} {}
  Account solve() {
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

 private:
  [[nodiscard]] std::span<const Stint> stints(PathId path, Shelf shelf) const {
    return index_.stints(client_, path, shelf);
  }
  [[nodiscard]] const Stint* holding(const WatchSlot& slot) const {
    return latest(stints(slot.path, Shelf::held(slot.table)), passing_);
  }
  [[nodiscard]] const Stint* entry(const WatchSlot& slot) const {
    return latest(stints(slot.path, slot.entry()), passing_);
  }
  [[nodiscard]] HandleId handle_of(const Stint& stint) const { return index_[stint.record].handle; }
  [[nodiscard]] bool was_notified() const { return lost_ != kNotYet || unclaimed_; }
  [[nodiscard]] bool is_held(const Stint* stint) const {
    return stint != nullptr && stint->record <= moment_ && stint->until > passing_ &&
           !end_of_handle(index_, handle_of(*stint), passing_);
  }

  /// Fates are listed from the best to the worst.
  static void keep_better(std::optional<Account>& best, std::optional<Account> other) {
    const auto rank = [](const Account& account) { return std::pair{account.fate, account.catch_up}; };
    if (other && (!best || rank(*other) < rank(*best))) best = std::move(other);
  }

  std::optional<Account> follow_notifications() {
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

  /// When the write went by, as this client's connections saw it. On a lagging server that is late (E1).
  void find_passing() {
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

  /// Where the write looked for watches that might have been this client's.
  [[nodiscard]] std::size_t look_up() const {
    const std::size_t applied =
        index_[passing_].kind == NodeChanged ? passing_ : index_.applied(write_, change_.server);
    return applied <= moment_ && index_[applied].kind == NodeChanged ? applied : write_;
  }

  [[nodiscard]] std::optional<Account> waiting_for_server() const {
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

  [[nodiscard]] std::optional<Account> among_held_watches() const {
    std::optional<Account> best;
    for (const WatchSlot& slot : slots_) {
      const Stint* held = holding(slot);
      const Stint* added = entry(slot);
      if (!is_held(held) || added == nullptr) continue;
      Account account = with(follow_held(slot, *held, *added), {held->record});
      // If another watch did fire, then it does not matter that this one was gone.
      const bool was_gone = added->until <= passing_ && kind_of(account.fate) == FateKind::WatchGone;
      if (!was_gone || !was_notified()) keep_better(best, std::move(account));
    }
    return best;
  }

  /// The client thought that it was watching. What had become of the server's entry?
  [[nodiscard]] Account follow_held(const WatchSlot& slot, const Stint& held, const Stint& added) const {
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

  /// What SetWatches did, or will do, for a watch that the server lost (L8, L9).
  [[nodiscard]] Account catch_up(const WatchSlot& slot, const Stint& held, const Stint& added,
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
      const std::size_t started = delivery.account->fate == Fate::Told ? delivery.account->responsible
                                                                       : delivery.account->chain.back();
      return {Fate::CaughtUp, started, {attempt.record}};
    }
    if (const auto end = end_of_handle(index_, handle_of(held), std::min(moment_, held.until))) return *end;
    if (held.until <= moment_) return end_of_watch(held.until);
    if (setup_.disable_auto_watch_reset) return lost(CatchUp::Disabled);
    const bool is_gone =
        slot.table == Table::Exist && index_[latest(index_.changes[slot.path], moment_)].op == Op::Delete;
    return lost(is_gone ? CatchUp::Undone : CatchUp::Will);
  }

  /// The NotificationSent for an entry that fired. For a child watch it may be the data manager's (W4).
  [[nodiscard]] std::size_t notification_for(std::size_t fired) const {
    const auto all = index_.notifications(index_.cause(fired, {ChangeOrdered}), client_);
    return *std::ranges::find_if(all, [&](std::size_t sent) {
      return index_[sent].connection == index_[fired].connection && index_[sent].path == index_[fired].path;
    });
  }

  [[nodiscard]] Account spent_by(std::size_t sent) const {
    const bool by_write = index_[sent].reason != Reason::CatchUp;
    return {
        Fate::Spent, sent, {by_write ? index_.cause(sent, {ChangeOrdered}) : kNotYet, next_registration()}};
  }

  /// `removed` is a WatcherRemoved.
  [[nodiscard]] Account end_of_watch(std::size_t removed) const {
    const Reason reason = index_[removed].reason;
    if (reason == Reason::Fired) return spent_by(index_.cause(removed, {NotificationSent}));
    if (reason == Reason::Removal) return {Fate::Removed, removed};
    return {Fate::LostWithConnection, removed, {fault_behind(index_, removed)}, CatchUp::Disabled};
  }

  /// The first WatcherStored after the write, of a watch that it would have fired.
  [[nodiscard]] std::size_t next_registration() const {
    std::size_t first = kNotYet;
    for (const WatchSlot& slot : slots_) {
      const auto later = after(stints(slot.path, Shelf::held(slot.table)), passing_);
      if (!later.empty() && later.front().record <= moment_) first = std::min(first, later.front().record);
    }
    return first;
  }

  [[nodiscard]] Account without_a_watch() const {
    if (const auto former = last_mishap()) return *former;
    const std::size_t late = next_registration();
    const std::optional<Account> near = near_miss();
    const bool only_just = late != kNotYet && index_.record(late).step == index_.record(write_).step;
    if (near && !only_just) return *near;
    if (late != kNotYet) return {Fate::TooLate, late};
    const Stint* read = latest(stints(change_.path, Shelf::plain_read()), passing_);
    return {Fate::NeverRegistered, read != nullptr ? read->record : write_};
  }

  /// The latest thing that cost the client a watch, or kept it from getting one.
  [[nodiscard]] std::optional<Account> last_mishap() const {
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

  [[nodiscard]] std::optional<Account> former_watch(const WatchSlot& slot) const {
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
      return Account{
          index_[end].kind == WatchAdded ? Fate::Overwritten : Fate::Removed, end, {added->record}};
    }
    return Account{Fate::LostWithConnection, end, {added->record, fault_behind(index_, end)}};
  }

  /// Whether the client has, or had, a watcher for this entry. Its `data` and `exist` tables share one.
  [[nodiscard]] bool was_stored(const WatchSlot& slot, const Stint& added) const {
    const auto has = [&](Table table) {
      const Stint* held = holding({slot.path, table});
      return held != nullptr && held->record <= moment_ && held->until > added.from &&
             handle_of(*held) == handle_of(added);
    };
    return has(slot.table) || (slot.table == Table::Data && has(Table::Exist));
  }

  [[nodiscard]] std::optional<Account> other_watch_at(PathId path, Fate fate) const {
    for (const Table table : {Table::Child, Table::Persistent, Table::Data, Table::Exist}) {
      const Stint* held = holding({path, table});
      if (!is_held(held)) continue;
      const bool fits = std::ranges::any_of(
          slots_, [&](const WatchSlot& slot) { return slot.path == path && slot.table == table; });
      if (!fits) return Account{fate, held->record};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Account> near_miss() const {
    std::size_t height = 0;
    for (PathId path = change_.path; path; path = pool_.parent(path)) {
      if (auto other = other_watch_at(path, height++ < 2 ? Fate::WrongKind : Fate::NotDirectChild))
        return other;
    }
    return std::nullopt;
  }

  const WhyIndex& index_;
  const Pool& pool_;
  const ClientSetup& setup_;
  std::size_t write_;
  const Event& change_;
  ClientId client_;
  std::size_t moment_;

  std::vector<WatchSlot> slots_;
  std::size_t lost_ = kNotYet;     // the MessageLost of one of the write's notifications
  bool unclaimed_ = false;         // one arrived and found no watcher (M5)
  std::size_t passing_ = 0;        // see find_passing
  const Stint* behind_ = nullptr;  // the client's attachment to a server that has yet to apply the write
};

}  // namespace

Inquiry::Inquiry(const History& history) : index_{std::make_shared<const WhyIndex>(history)} {}

const History& Inquiry::history() const { return index_->history; }
const CausalGraph& Inquiry::graph() const { return index_->graph; }
const WatchLifetimes& Inquiry::watches() const { return index_->watches; }
std::span<const std::size_t> Inquiry::writes() const { return index_->writes; }

std::optional<std::size_t> Inquiry::write_of(std::size_t record) const {
  const WhyIndex& index = *index_;
  std::size_t at = index.cause(record, {ChangeOrdered, TxnOrdered, CallMade, StepStarted});
  // From a step or a call, on to its transaction.
  while (at != kNotYet && !std::ranges::binary_search(index.writes, at)) {
    at = index.effect(at, {CallMade, PacketQueued, RequestSent, RequestReceived, SessionExpired, TxnOrdered,
                           ChangeOrdered});
  }
  return at == kNotYet ? std::nullopt : std::optional{at};
}

bool Inquiry::is_connected(ClientId client, std::size_t record) const {
  const Stint* attached = latest(index_->clients[client].attachments, record);
  return attached != nullptr &&
         std::min(attached->until, index_->hung_up[(*index_)[attached->record].connection]) > record;
}

WhyAnswer Inquiry::ask(std::size_t write, ClientId client, std::size_t moment) const {
  moment = index_->end_of_action(std::clamp(moment, write, graph().size() - 1));
  Account account = WhyCase{*index_, write, client, moment}.solve();
  std::vector<std::size_t>& chain = account.chain;
  chain.push_back(account.responsible);
  std::erase_if(chain, [&](std::size_t record) { return record > moment; });
  std::ranges::sort(chain);
  chain.erase(std::unique(chain.begin(), chain.end()), chain.end());
  return {write, client, moment, account.fate, account.catch_up, account.responsible, std::move(chain)};
}

}  // namespace zksim
