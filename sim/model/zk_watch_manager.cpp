#include "sim/model/zk_watch_manager.h"

#include <algorithm>

#include "sim/model/pool.h"

namespace zksim {

bool ZKWatchManager::add(const ClientWatch& watch) {
  ClientWatchRow& row = rows_[watch.path];
  if (!row.first.watcher) {
    row.first = watch;
  } else {
    if (row.first == watch || std::binary_search(row.rest.begin(), row.rest.end(), watch)) return false;
    const ClientWatch later = std::max(row.first, watch);
    row.first = std::min(row.first, watch);
    row.rest.insert(std::upper_bound(row.rest.begin(), row.rest.end(), later), later);
  }
  ++size_;
  if (watch.table == Table::PersistentRecursive) ++recursive_;
  return true;
}

void ZKWatchManager::remove(const ClientWatch& watch) {
  const auto found = rows_.find(watch.path);
  ClientWatchRow& row = found.value();
  if (row.rest.empty()) {
    rows_.erase(found);
  } else if (row.first == watch) {
    row.first = row.rest.front();
    row.rest.erase(row.rest.begin());
  } else {
    row.rest.erase(std::lower_bound(row.rest.begin(), row.rest.end(), watch));
  }
  --size_;
  if (watch.table == Table::PersistentRecursive) --recursive_;
}

std::vector<ClientWatch> ZKWatchManager::all(const Pool& pool) const {
  std::vector<PathId> paths;
  paths.reserve(rows_.size());
  for (const auto& [path, row] : rows_) paths.push_back(path);
  pool.sort(paths);
  std::vector<ClientWatch> watches;
  for (const PathId path : paths) collect(path, kAllTables, watches);
  std::stable_sort(watches.begin(), watches.end(),
                   [](const auto& a, const auto& b) { return a.table < b.table; });
  return watches;
}

}  // namespace zksim
