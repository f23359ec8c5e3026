#include "sim/model/server/watch_manager.h"

#include <tsl/robin_set.h>

#include <algorithm>

#include "sim/model/pool.h"

namespace zksim {

Modes WatchManager::modes(PathId path, ConnectionId connection) const {
  const EntryId id = find(path, connection);
  return id ? entries_[id].watch.modes : Modes{};
}

void WatchManager::set(PathId path, ConnectionId connection, Modes modes) {
  update(path, connection, [modes](Modes /*old*/) { return modes; });
}

void WatchManager::count_recursive(PathId path, bool added) {
  std::uint32_t& at_path = watch_table_[path].recursive;
  assert(added || at_path > 0);
  at_path = added ? at_path + 1 : at_path - 1;
  recursive_ = added ? recursive_ + 1 : recursive_ - 1;
}

void WatchManager::forget(ConnectionId connection) {
  if (watch2paths_.has(connection) && !watch2paths_[connection].first)
    watch2paths_[connection].listed = false;
}

void WatchManager::collect(PathId path, EventType type, const Pool& pool,
                           std::vector<ServerWatch>& found) const {
  found.clear();
  if (is_watched(path)) {
    constexpr std::size_t kUsualRow = 64;
    found.reserve(std::min(size_, kUsualRow));
    append(watch_table_[path], found);
  }
  if (recursive_ == 0) return;
  if (type == EventType::NodeChildrenChanged) {
    std::erase_if(found, [](const ServerWatch& watch) {
      return watch.modes == Modes::of(WatcherMode::PersistentRecursive);
    });
    return;
  }
  tsl::robin_set<ConnectionId> seen;
  for (const ServerWatch& watch : found) seen.insert(watch.connection);
  for (PathId above = pool.parent(path); above; above = pool.parent(above)) {
    if (!watch_table_.has(above)) continue;
    EntryId id = watch_table_[above].first;
    for (std::uint32_t left = watch_table_[above].recursive; left > 0; id = entries_[id].by_path.next) {
      const ServerWatch& watch = entries_[id].watch;
      if (!watch.modes.has(WatcherMode::PersistentRecursive)) continue;
      --left;
      if (seen.insert(watch.connection).second)
        found.push_back({.path = above, .connection = watch.connection});
    }
  }
}

std::vector<ServerWatch> WatchManager::watch_table(PathId path) const {
  std::vector<ServerWatch> watches;
  if (is_watched(path)) append(watch_table_[path], watches);
  return watches;
}

std::vector<ServerWatch> WatchManager::watch2paths(ConnectionId connection) const {
  std::vector<ServerWatch> watches;
  for_each_of(connection, [&](const ServerWatch& watch) { watches.push_back(watch); });
  return watches;
}

std::vector<PathId> WatchManager::paths() const {
  std::vector<PathId> paths;
  if (size_ == 0) return paths;
  for (const PathId path : watch_table_.ids()) {
    if (is_watched(path)) paths.push_back(path);
  }
  return paths;
}

std::vector<ConnectionId> WatchManager::connections() const {
  std::vector<ConnectionId> connections;
  for (const ConnectionId connection : watch2paths_.ids()) {
    if (watch2paths_[connection].listed) connections.push_back(connection);
  }
  return connections;
}

std::size_t WatchManager::bytes() const {
  return entries_.size() * sizeof(Entry) + watch_table_.size() * sizeof(PathRow) +
         watch2paths_.size() * sizeof(ConnectionRow) + index_.bucket_count() * 3 * sizeof(std::uint64_t);
}

WatchManager::EntryId WatchManager::find(PathId path, ConnectionId connection) const {
  if (!is_watched(path) || !watch2paths_.has(connection) || !watch2paths_[connection].first) return {};
  if (const EntryId id = watch2paths_[connection].first; entries_[id].watch.path == path) return id;
  if (const EntryId id = watch_table_[path].first; entries_[id].watch.connection == connection) return id;
  return find_indexed(path, connection);
}

WatchManager::EntryId WatchManager::find_indexed(PathId path, ConnectionId connection) const {
  const auto found = index_.find(pair_key(path, connection));
  return found == index_.end() ? EntryId{} : found->second;
}

void WatchManager::index(EntryId id, bool add) {
  const std::uint64_t key = pair_key(entries_[id].watch.path, entries_[id].watch.connection);
  if (add) {
    index_.emplace(key, id);
  } else {
    index_.erase(key);
  }
}

void WatchManager::insert(ServerWatch watch) {
  PathRow& path_row = watch_table_.grow_to(watch.path);
  ConnectionRow& connection_row = watch2paths_.grow_to(watch.connection);
  const EntryId id = free_ ? std::exchange(free_, entries_[free_].by_path.next) : entries_.add({});
  const bool indexed = path_row.first && connection_row.first;
  entries_[id] = {.watch = watch, .indexed = indexed};
  link(path_row, id, &Entry::by_path);
  link(connection_row, id, &Entry::by_connection);
  connection_row.listed = true;
  ++size_;
  if (indexed) index(id, true);
}

void WatchManager::erase(EntryId id) {
  const ServerWatch& watch = entries_[id].watch;
  if (entries_[id].indexed) index(id, false);
  unlink(watch_table_[watch.path], id, &Entry::by_path);
  unlink(watch2paths_[watch.connection], id, &Entry::by_connection);
  entries_[id].by_path.next = std::exchange(free_, id);
  --size_;
}

void WatchManager::link(Row& row, EntryId id, Links Entry::*side) {
  (row.last ? (entries_[row.last].*side).next : row.first) = id;
  (entries_[id].*side).previous = std::exchange(row.last, id);
}

void WatchManager::unlink(Row& row, EntryId id, Links Entry::*side) {
  const EntryId previous = (entries_[id].*side).previous;
  const EntryId next = (entries_[id].*side).next;
  (previous ? (entries_[previous].*side).next : row.first) = next;
  (next ? (entries_[next].*side).previous : row.last) = previous;
}

void WatchManager::append(const PathRow& row, std::vector<ServerWatch>& watches) const {
  for (EntryId id = row.first; id; id = entries_[id].by_path.next) watches.push_back(entries_[id].watch);
}

}  // namespace zksim
