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

auto place_of(HeldWatches& row, const HeldWatch& watch) {
  return std::lower_bound(row.begin(), row.end(), watch, [](const HeldWatch& a, const HeldWatch& b) {
    return std::tie(a.watcher, a.table) < std::tie(b.watcher, b.table);
  });
}

bool is_same(const HeldWatch& a, const HeldWatch& b) { return a.watcher == b.watcher && a.table == b.table; }

/// False if it was there already.
[[gnu::noinline]] bool add_another(HeldWatches& row, HeldWatch held) {
  const auto place = place_of(row, held);
  if (place == row.end() || !is_same(*place, held)) {
    row.insert(place, held);
    return true;
  }
  if (place->excused) *place = held;
  return false;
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
  for (const PathId path : book.rows.paths()) {
    Row& row = book.rows[path];
    Tables overwritten;
    for (HeldWatch& held : row) {
      if (held.excused) held.since = book.replied;
      held.excused = setup.disable_auto_watch_reset;  // M8
      overwritten = overwritten | overwritten_by(held.table);
      bytes += pool.length(setup.chroot) + pool.length(path);
    }
    if (findings_.is_3_8_0()) excuse(row, overwritten);
  }
  book.batched = bytes >= kBatchBytes;
}

void WatchChecks::connection_lost(const Event& event) {
  Book& book = books_.grow_to(event.handle);
  book.connection = {};
  if (!std::exchange(book.catching_up, false) || !book.batched) return;
  for (const PathId path : book.rows.paths()) {
    for (HeldWatch& held : book.rows[path]) held.excused = true;  // L11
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
  if (Row* row = book.rows.find(event.path)) excuse(*row, kPersistent | kRecursive);  // V4
}

void WatchChecks::watcher_stored(const Event& event) {
  Book& book = books_.grow_to(event.handle);
  Row& row = book.rows[event.path];
  if (findings_.is_3_8_0()) excuse(row, overwritten_by(event.table));
  const auto held = [&] {
    return HeldWatch{.watcher = event.watcher, .table = event.table, .since = book.replied};
  };
  // There always is room, but unless told so GCC inlines the growing, and warns of it.
  if (row.empty() && row.capacity() > 0) {
    row.push_back(held());
  } else if (!add_another(row, held())) {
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
  Book& book = books_.grow_to(handle);
  Row* row = book.rows.find(path);
  if (row == nullptr) return;
  const auto place = place_of(*row, watch);
  if (place == row->end() || !is_same(*place, watch)) return;
  removed_.emplace_back(handle, *place);
  row->erase(place);
  if (row->empty()) book.rows.erase(path);
  --entries_;
  book.recursive -= watch.table == Table::PersistentRecursive ? 1 : 0;
}

void WatchChecks::notification_received(const Event& event, Zxid change) {
  Book& book = books_.grow_to(event.handle);
  findings_.require(change == Zxid::None || change > book.shown, Guarantee::EventBeforeData, event,
                    "a notification came after a reply that already showed its change");
  book.unqueued = std::max(change, Zxid::Start);
}

void WatchChecks::take(Book& book, PathId path, Tables tables) {
  Row* found = book.rows.find(path);
  if (found == nullptr) return;
  Row& row = *found;
  std::size_t kept = 0;
  for (HeldWatch& held : row) {
    if (tables.has(held.table)) {
      picked_.push_back(held.watcher);
      if (is_one_shot(held.table)) continue;
      held.since = std::max(held.since, book.unqueued);
    }
    row[kept++] = held;
  }
  entries_ -= row.size() - kept;
  while (row.size() > kept) row.pop_back();
  if (kept == 0) book.rows.erase(path);
}

[[gnu::noinline]] void WatchChecks::take_recursive(Book& book, PathId path) {
  for (; path; path = findings_.program.pool().parent(path)) take(book, path, kRecursive);
}

[[gnu::noinline]] void WatchChecks::sort_picked() {
  std::sort(picked_.begin(), picked_.end());
  picked_.erase(std::unique(picked_.begin(), picked_.end()), picked_.end());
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
  picked_.push_back(kDefaultWatcher);
  for (const auto& [path, row] : book.rows) {
    for (const HeldWatch& held : row) picked_.push_back(held.watcher);
  }
  if (state == KeeperState::SyncConnected || !findings_.setup(client).disable_auto_watch_reset) return;
  for (const PathId path : book.rows.paths()) take(book, path, kOfNode | kOfChildren);  // M8
}

[[gnu::noinline]] void WatchChecks::pick_for_removal(HandleId handle, EventType type) {  // D5
  std::erase_if(removed_, [&](const auto& removed) {
    if (removed.first != handle) return true;
    if (removal_event(removed.second.table) != type) return false;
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
    pick_for_state(book, event.state, event.client);
  } else {
    pick_for_removal(event.handle, event.type);
  }
  if (picked_.size() > 1) sort_picked();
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
