#pragma once

#include <optional>
#include <vector>

#include "sim/explain/why/delivery.h"

namespace zksim {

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
  friend bool operator==(const WatchSlot&, const WatchSlot&) = default;
};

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
  Account solve();

 private:
  using enum EventKind;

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
  [[nodiscard]] bool is_held(const Stint* stint) const;
  /// Fates are listed from the best to the worst.
  static void keep_better(std::optional<Account>& best, std::optional<Account> other);
  std::optional<Account> follow_notifications();
  /// When the write went by, as this client's connections saw it. On a lagging server that is late (E1).
  void find_passing();
  /// Where the write looked for watches that might have been this client's.
  [[nodiscard]] std::size_t look_up() const;
  [[nodiscard]] std::optional<Account> waiting_for_server() const;
  [[nodiscard]] std::optional<Account> among_held_watches() const;
  /// The client thought that it was watching. What had become of the server's entry?
  [[nodiscard]] Account follow_held(const WatchSlot& slot, const Stint& held, const Stint& added) const;
  /// What SetWatches did, or will do, for a watch that the server lost (L8, L9).
  [[nodiscard]] Account catch_up(const WatchSlot& slot, const Stint& held, const Stint& added,
                                 std::size_t loss) const;
  /// The NotificationSent for an entry that fired. For a child watch it may be the data manager's (W4).
  [[nodiscard]] std::size_t notification_for(std::size_t fired) const;
  [[nodiscard]] Account spent_by(std::size_t sent) const;
  /// `removed` is a WatcherRemoved.
  [[nodiscard]] Account end_of_watch(std::size_t removed) const;
  /// The first WatcherStored after the write, of a watch that it would have fired.
  [[nodiscard]] std::size_t next_registration() const;
  [[nodiscard]] Account without_a_watch() const;
  /// The latest thing that cost the client a watch, or kept it from getting one.
  [[nodiscard]] std::optional<Account> last_mishap() const;
  [[nodiscard]] std::optional<Account> former_watch(const WatchSlot& slot) const;
  /// Whether the client has, or had, a watcher for this entry. Its `data` and `exist` tables share one.
  [[nodiscard]] bool was_stored(const WatchSlot& slot, const Stint& added) const;
  [[nodiscard]] std::optional<Account> other_watch_at(PathId path, Fate fate) const;
  [[nodiscard]] std::optional<Account> near_miss() const;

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

}  // namespace zksim
