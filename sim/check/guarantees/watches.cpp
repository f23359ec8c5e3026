#include "sim/check/guarantees/watches.h"

#include <algorithm>

namespace zksim {
namespace {

constexpr Tables kOfNode = Tables::of(Table::Data, Table::Exist);
constexpr Tables kOfChildren = Tables::of(Table::Child);
constexpr Tables kPersistent = Tables::of(Table::Persistent);
constexpr Tables kRecursive = Tables::of(Table::PersistentRecursive);
constexpr std::size_t kBatchBytes = 131'072;  // L7

void excuse(const HeldWatches& row, Tables tables) {
  row.for_each([&](const HeldWatch& held) { held.excused |= tables.has(held.table); });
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
  Book& book = books_[event.handle];
  book.client = event.client;
  book.server = event.server;
  book.connection = event.connection;
  book.shown = Zxid::None;
  const ClientSetup& setup = findings_.setup(event.client);
  const Pool& pool = findings_.program.pool();
  std::size_t bytes = 0;
  for (const PathId path : book.rows.paths()) {
    Row& row = book.rows[path];
    Tables overwritten;
    row.for_each([&](const HeldWatch& held) {
      if (held.excused) held.since = book.replied;
      held.excused = setup.disable_auto_watch_reset;  // M8
      overwritten = overwritten | overwritten_by(held.table);
      bytes += pool.length(setup.chroot) + pool.length(path);
    });
    if (findings_.is_3_8_0()) excuse(row, overwritten);
  }
  book.batched = bytes >= kBatchBytes;
}

void WatchChecks::connection_lost(const Event& event) {
  Book& book = books_[event.handle];
  book.connection = {};
  if (!std::exchange(book.catching_up, false) || !book.batched) return;
  for (const auto& [path, row] : book.rows)
    row.for_each([](const HeldWatch& held) { held.excused = true; });  // L11
}

void WatchChecks::reply_received(const Event& event) {
  Book& book = books_[event.handle];
  findings_.require(book.unqueued == Zxid::None, Guarantee::EventBeforeData, event,
                    "a reply was read before the notification ahead of it was queued");
  book.replied = event.zxid;
  book.catching_up = event.op == Op::SetWatches;
  (book.catching_up ? book.resumed : book.shown) = event.zxid;
  if (event.op != Op::RemoveAllWatches || !findings_.is_3_8_0()) return;
  if (Row* row = book.rows.find(event.path)) excuse(*row, kPersistent | kRecursive);  // V4
}

void WatchChecks::watcher_stored(const Event& event) {
  Book& book = books_[event.handle];
  Row& row = book.rows[event.path];
  if (findings_.is_3_8_0()) excuse(row, overwritten_by(event.table));
  if (!row.insert({.watcher = event.watcher, .table = event.table, .since = book.replied})) [[unlikely]] {
    const HeldWatch& held = *row.find({.watcher = event.watcher, .table = event.table});
    if (std::exchange(held.excused, false)) held.since = book.replied;
    return;
  }
  ++entries_;
  book.recursive += event.table == Table::PersistentRecursive ? 1 : 0;
}

void WatchChecks::watcher_removed(const Event& event) {
  if (event.reason != Reason::Removal) return;  // what an event takes is worked out here, not believed
  remove(event.handle, event.path, {.watcher = event.watcher, .table = event.table});
}

[[gnu::noinline]] void WatchChecks::remove(HandleId handle, PathId path, HeldWatch watch) {
  Book& book = books_[handle];
  Row* row = book.rows.find(path);
  if (row == nullptr || row->find(watch) == nullptr) return;
  removed_.emplace_back(handle, watch);
  row->erase(watch);
  if (row->empty()) book.rows.erase(path);
  --entries_;
  book.recursive -= watch.table == Table::PersistentRecursive ? 1 : 0;
}

void WatchChecks::notification_received(const Event& event, Zxid change) {
  Book& book = books_[event.handle];
  findings_.require(change == Zxid::None || change > book.shown, Guarantee::EventBeforeData, event,
                    "a notification came after a reply that already showed its change");
  book.unqueued = std::max(change, Zxid::Start);
}

void WatchChecks::pick(WatcherId watcher) {
  if (std::exchange(turns_.grow_to(watcher).picked, events_queued_) != events_queued_) ++picked_;
}

void WatchChecks::take(Book& book, PathId path, Tables tables) {
  Row* row = book.rows.find(path);
  if (row == nullptr) return;
  row->erase_if([&](const HeldWatch& held) {
    if (!tables.has(held.table)) return false;
    pick(held.watcher);
    if (is_one_shot(held.table)) {
      --entries_;
      return true;
    }
    held.since = std::max(held.since, book.unqueued);
    return false;
  });
  if (row->empty()) book.rows.erase(path);
}

[[gnu::noinline]] void WatchChecks::take_recursive(Book& book, PathId path) {
  for (; path; path = findings_.program.pool().parent(path)) take(book, path, kRecursive);
}

void WatchChecks::pick_for_node(Book& book, const Event& event) {  // M1 to M3
  findings_.require(book.unqueued != Zxid::None, Guarantee::OncePerNotification, event,
                    "a node event was queued without a notification of its own");
  const bool of_children = event.type == EventType::NodeChildrenChanged;
  Tables tables = kPersistent | (of_children ? kOfChildren : kOfNode);
  if (event.type == EventType::NodeDeleted) tables = tables | kOfChildren;
  take(book, event.path, tables);
  if (book.recursive > 0 && (!of_children || findings_.is_3_8_0())) take_recursive(book, event.path);
  book.unqueued = Zxid::None;
}

[[gnu::noinline]] void WatchChecks::pick_for_state(Book& book, KeeperState state, ClientId client) {  // M4
  pick(kDefaultWatcher);
  for (const auto& [path, row] : book.rows) {
    row.for_each([&](const HeldWatch& held) { pick(held.watcher); });
  }
  if (state == KeeperState::SyncConnected || !findings_.setup(client).disable_auto_watch_reset) return;
  for (const PathId path : book.rows.paths()) take(book, path, kOfNode | kOfChildren);  // M8
}

[[gnu::noinline]] void WatchChecks::pick_for_removal(HandleId handle, EventType type) {  // D5
  std::erase_if(removed_, [&](const auto& removed) {
    if (removed.first != handle) return true;
    if (removal_event(removed.second.table) != type) return false;
    pick(removed.second.watcher);
    return true;
  });
}

void WatchChecks::event_queued(const Event& event) {
  Book& book = books_[event.handle];
  ++events_queued_;
  picked_ = 0;
  if (is_node_event(event.type)) {
    pick_for_node(book, event);
  } else if (event.type == EventType::None) {
    pick_for_state(book, event.state, event.client);
  } else {
    pick_for_removal(event.handle, event.type);
  }
  findings_.require(event.amount >= picked_,
                    event.type == EventType::None ? Guarantee::StateEvents : Guarantee::NoLostWatch, event,
                    "an event went to fewer watchers than hold an entry for it");
}

void WatchChecks::callback_queued(const Event& event) {
  Turns& turns = turns_.grow_to(event.watcher);
  findings_.require(turns.picked == events_queued_,
                    event.type == EventType::None ? Guarantee::StateEvents : Guarantee::OneTimeTrigger, event,
                    "a watcher was called that holds no entry for the event");
  findings_.require(std::exchange(turns.called, events_queued_) != events_queued_,
                    Guarantee::OncePerNotification, event, "a watcher was called twice for one event");
}

}  // namespace zksim
