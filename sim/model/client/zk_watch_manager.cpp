#include "sim/model/client/zk_watch_manager.h"

#include <algorithm>

#include "sim/model/pool.h"

namespace zksim {

bool ZKWatchManager::add(const ClientWatch& watch) {
  if (!rows_[watch.path].insert({watch.watcher, watch.table})) return false;
  ++size_;
  if (watch.table == Table::PersistentRecursive) ++recursive_;
  return true;
}

void ZKWatchManager::remove(const ClientWatch& watch) {
  assert(contains(watch));
  Row& row = *rows_.find(watch.path);
  row.erase({watch.watcher, watch.table});
  if (row.empty()) rows_.erase(watch.path);
  --size_;
  if (watch.table == Table::PersistentRecursive) --recursive_;
}

bool ZKWatchManager::contains(const ClientWatch& watch) const {
  const Row* row = rows_.find(watch.path);
  return row != nullptr && row->find({watch.watcher, watch.table}) != nullptr;
}

std::vector<ClientWatch> ZKWatchManager::all(const Pool& pool) const {
  std::vector<PathId> paths = rows_.keys();
  pool.sort(paths);
  std::vector<ClientWatch> watches;
  for (const PathId path : paths) collect(path, kAllTables, watches);
  std::stable_sort(watches.begin(), watches.end(),
                   [](const auto& a, const auto& b) { return a.table < b.table; });
  return watches;
}

}  // namespace zksim
