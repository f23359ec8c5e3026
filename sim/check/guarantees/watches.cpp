#include "sim/check/guarantees/watches.h"

#include <algorithm>
#include <tuple>

namespace zksim {
namespace {

constexpr Tables kOfNode = Tables::of(Table::Data, Table::Exist);
constexpr Tables kOfChildren = Tables::of(Table::Child);
constexpr Tables kPersistent = Tables::of(Table::Persistent);
constexpr Tables kRecursive = Tables::of(Table::PersistentRecursive);
constexpr std::size_t kBatchBytes = 131'072;  // L7

template <class Row>
auto place_of(Row& row, const Event& event) {
  return std::lower_bound(row.begin(), row.end(), event, [](const HeldWatch& held, const Event& sought) {
    return std::tie(held.watcher, held.table) < std::tie(sought.watcher, sought.table);
  });
}

void excuse(HeldWatches& row, Tables tables) {
  for (HeldWatch& held : row) held.excused |= tables.has(held.table);
}

/// V1: the entries that 3.8.0's server no longer serves once it has been asked for one of `table`.
Tables overwritten_by(Table table) {
  if (table == Table::PersistentRecursive) return kOfChildren | kPersistent;
  return table == Table::Persistent ? kRecursive : kPersistent | kRecursive;
}

EventType removal_event(Table table) {
  if (!is_one_shot(table)) return EventType::PersistentWatchRemoved;
  return table == Table::Child ? EventType::ChildWatchRemoved : EventType::DataWatchRemoved;
}

}  // namespace

void WatchChecks::connected(const Event& event) {
  Book& book = books_.grow_to(event.handle);
  book.client = event.client;
  book.server = event.server;
  book.connection = event.connection;
  book.shown = Zxid::None;
  const ClientSetup& setup = findings_.setup(event.client);
  const Pool& pool = findings_.program.pool();
  std::size_t bytes = 0;
  for (auto row = book.rows.begin(); row != book.rows.end(); ++row) {
    Tables overwritten;
    for (HeldWatch& held : row.value()) {
      if (held.excused) held.since = book.replied;
      held.excused = setup.disable_auto_watch_reset;  // M8
      overwritten = overwritten | overwritten_by(held.table);
      bytes += pool.length(setup.chroot) + pool.length(row.key());
    }
    if (findings_.is_3_8_0()) excuse(row.value(), overwritten);
  }
  book.batched = bytes >= kBatchBytes;
}

void WatchChecks::connection_lost(const Event& event) {
  Book& book = books_.grow_to(event.handle);
  book.connection = {};
  if (!std::exchange(book.catching_up, false) || !book.batched) return;
  for (auto row = book.rows.begin(); row != book.rows.end(); ++row) {
    for (HeldWatch& held : row.value()) held.excused = true;  // L11
  }
}

void WatchChecks::reply_received(const Event& event) {
  Book& book = books_.grow_to(event.handle);
  findings_.require(book.unqueued == Zxid::None, Guarantee::EventBeforeData, event,
                    "a reply was read before the notification ahead of it was queued");
  book.replied = event.zxid;
  book.catching_up = event.op == Op::SetWatches;
  (book.catching_up ? book.resumed : book.shown) = event.zxid;
  if (event.op != Op::RemoveAllWatches || !findings_.is_3_8_0()) return;
  if (auto row = book.rows.find(event.path); row != book.rows.end()) {
    excuse(row.value(), kPersistent | kRecursive);  // V4
  }
}

void WatchChecks::watcher_stored(const Event& event) {
  Book& book = books_.grow_to(event.handle);
  Row& row = book.rows[event.path];
  if (findings_.is_3_8_0()) excuse(row, overwritten_by(event.table));
  const HeldWatch held{.watcher = event.watcher, .table = event.table, .since = book.replied};
  const auto place = place_of(row, event);
  if (place != row.end() && place->watcher == held.watcher && place->table == held.table) {
    if (place->excused) *place = held;
    return;
  }
  row.insert(place, held);
  ++entries_;
  book.recursive += held.table == Table::PersistentRecursive ? 1 : 0;
}

void WatchChecks::watcher_removed(const Event& event) {
  if (event.reason != Reason::Removal) return;  // what an event takes is worked out here, not believed
  Book& book = books_.grow_to(event.handle);
  auto row = book.rows.find(event.path);
  if (row == book.rows.end()) return;
  const auto place = place_of(row.value(), event);
  if (place == row.value().end() || place->watcher != event.watcher || place->table != event.table) return;
  removed_.push_back({event.handle, *place});
  row.value().erase(place);
  if (row.value().empty()) book.rows.erase(row);
  --entries_;
  book.recursive -= event.table == Table::PersistentRecursive ? 1 : 0;
}

void WatchChecks::notification_received(const Event& event, Zxid change) {
  Book& book = books_.grow_to(event.handle);
  findings_.require(change == Zxid::None || change > book.shown, Guarantee::EventBeforeData, event,
                    "a notification came after a reply that already showed its change");
  book.unqueued = std::max(change, Zxid::Start);
}

void WatchChecks::take(Book& book, PathId path, Tables tables) {
  auto found = book.rows.find(path);
  if (found == book.rows.end()) return;
  Row& row = found.value();
  std::size_t kept = 0;
  for (HeldWatch held : row) {
    if (tables.has(held.table)) {
      picked_.push_back(held.watcher);
      if (is_one_shot(held.table)) continue;
      held.since = std::max(held.since, book.unqueued);
    }
    row[kept++] = held;
  }
  entries_ -= row.size() - kept;
  if (kept == 0) {
    book.rows.erase(found);
  } else {
    row.resize(kept);
  }
}

void WatchChecks::pick_for_node(Book& book, const Event& event) {  // M1 to M3
  findings_.require(book.unqueued != Zxid::None, Guarantee::OncePerNotification, event,
                    "a node event was queued without a notification of its own");
  const bool of_children = event.type == EventType::NodeChildrenChanged;
  Tables tables = kPersistent | (of_children ? kOfChildren : kOfNode);
  if (event.type == EventType::NodeDeleted) tables = tables | kOfChildren;
  take(book, event.path, tables);
  if (book.recursive > 0 && (!of_children || findings_.is_3_8_0())) {
    for (PathId path = event.path; path; path = findings_.program.pool().parent(path)) {
      take(book, path, kRecursive);
    }
  }
  book.unqueued = Zxid::None;
}

void WatchChecks::pick_for_state(Book& book, const Event& event) {  // M4
  picked_.push_back(kDefaultWatcher);
  std::vector<PathId> paths;
  for (const auto& [path, row] : book.rows) {
    paths.push_back(path);
    for (const HeldWatch& held : row) picked_.push_back(held.watcher);
  }
  if (event.state == KeeperState::SyncConnected || !findings_.setup(event.client).disable_auto_watch_reset)
    return;
  for (const PathId path : paths) take(book, path, kOfNode | kOfChildren);  // M8
}

void WatchChecks::pick_for_removal(const Event& event) {  // D5
  std::erase_if(removed_, [&](const auto& removed) {
    if (removed.first != event.handle) return true;
    if (removal_event(removed.second.table) != event.type) return false;
    picked_.push_back(removed.second.watcher);
    return true;
  });
}

void WatchChecks::event_queued(const Event& event) {
  Book& book = books_.grow_to(event.handle);
  picked_.clear();
  if (is_node_event(event.type)) {
    pick_for_node(book, event);
  } else if (event.type == EventType::None) {
    pick_for_state(book, event);
  } else {
    pick_for_removal(event);
  }
  if (picked_.size() > 1) {
    std::sort(picked_.begin(), picked_.end());
    picked_.erase(std::unique(picked_.begin(), picked_.end()), picked_.end());
  }
  ++events_queued_;
  findings_.require(static_cast<std::size_t>(event.amount) >= picked_.size(),
                    event.type == EventType::None ? Guarantee::StateEvents : Guarantee::NoLostWatch, event,
                    "an event went to fewer watchers than hold an entry for it");
}

void WatchChecks::callback_queued(const Event& event) {
  findings_.require(std::binary_search(picked_.begin(), picked_.end(), event.watcher),
                    event.type == EventType::None ? Guarantee::StateEvents : Guarantee::OneTimeTrigger, event,
                    "a watcher was called that holds no entry for the event");
  findings_.require(std::exchange(called_for_.grow_to(event.watcher), events_queued_) != events_queued_,
                    Guarantee::OncePerNotification, event, "a watcher was called twice for one event");
}

}  // namespace zksim
