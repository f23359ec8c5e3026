#include "sim/model/zk_watch_manager.h"

#include <algorithm>

#include "sim/model/pool.h"

namespace zksim {
namespace {

bool has(const ClientWatchRow& row, const ClientWatch& watch) {
  return row.first == watch || std::binary_search(row.rest.begin(), row.rest.end(), watch);
}

[[gnu::noinline]] bool add_another(ClientWatchRow& row, const ClientWatch& watch) {
  if (has(row, watch)) return false;
  const ClientWatch later = std::max(row.first, watch);
  row.first = std::min(row.first, watch);
  ClientWatch* last = &row.rest.push(later);
  std::rotate(std::upper_bound(row.rest.begin(), last, later), last, row.rest.end());
  return true;
}

[[gnu::noinline]] void remove_one_of_several(ClientWatchRow& row, const ClientWatch& watch) {
  if (row.first == watch) {
    row.first = row.rest.pop();
    return;
  }
  ClientWatch* gone = std::lower_bound(row.rest.begin(), row.rest.end(), watch);
  std::move_backward(row.rest.begin(), gone, gone + 1);
  row.rest.pop();
}

}  // namespace

bool ZKWatchManager::add(const ClientWatch& watch) {
  ClientWatchRow& row = rows_[watch.path];
  if (!row.first.watcher) {
    // Copying it whole would wait for its fields to have been stored.
    row.first.path = watch.path;
    row.first.watcher = watch.watcher;
    row.first.table = watch.table;
  } else if (!add_another(row, {watch.path, watch.watcher, watch.table})) {
    return false;
  }
  ++size_;
  if (watch.table == Table::PersistentRecursive) ++recursive_;
  return true;
}

void ZKWatchManager::remove(const ClientWatch& watch) {
  ClientWatchRow& row = *rows_.find(watch.path);
  if (row.rest.empty()) {
    row.first.watcher = {};
    rows_.erase(watch.path);
  } else {
    remove_one_of_several(row, watch);
  }
  --size_;
  if (watch.table == Table::PersistentRecursive) --recursive_;
}

bool ZKWatchManager::contains(const ClientWatch& watch) const {
  const ClientWatchRow* row = rows_.find(watch.path);
  return row != nullptr && has(*row, watch);
}

std::vector<ClientWatch> ZKWatchManager::all(const Pool& pool) const {
  std::vector<PathId> paths = rows_.paths();
  pool.sort(paths);
  std::vector<ClientWatch> watches;
  for (const PathId path : paths) collect(path, kAllTables, watches);
  std::stable_sort(watches.begin(), watches.end(),
                   [](const auto& a, const auto& b) { return a.table < b.table; });
  return watches;
}

}  // namespace zksim
