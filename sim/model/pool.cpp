#include "sim/model/pool.h"

namespace zksim {

WatcherId Pool::watcher(std::string_view name) {
  const TextId id = text(name);
  WatcherId& watcher = watcher_ids_[id];
  if (!watcher) watcher = watchers_.add(id);
  return watcher;
}

MultiId Pool::multi(std::vector<Write> parts) {
  const auto [place, fresh] = multi_ids_.try_emplace(std::move(parts));
  if (fresh) place->second = multis_.add(place->first);
  if (fresh) multi_bytes_ += kEntryBytes + place->first.size() * sizeof(Write);
  return place->second;
}

}  // namespace zksim
