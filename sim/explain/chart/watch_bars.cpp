#include <tsl/robin_map.h>

#include "sim/explain/chart/timeline.h"
#include "sim/explain/watch_lifetimes.h"

namespace zksim {
namespace {

/// Cuts a lane's bar wherever the set of watched paths changes.
class Bar {
 public:
  explicit Bar(Track& track) : track_{&track} {}

  void change(PathId path, int by, std::uint32_t record, const Timeline& timeline) {
    int& entries = entries_[path];
    const bool was_watched = entries > 0;
    entries += by;
    if (was_watched == (entries > 0)) return;
    if (was_watched) entries_.erase(path);
    mixed_ ^= path.index;
    const double at = timeline.positions[record];
    if (!track_->empty()) track_->back().last = record;
    if (!track_->empty() && track_->back().from == at) track_->pop_back();
    const auto paths = static_cast<std::uint32_t>(entries_.size());
    track_->push_back({.from = at,
                       .first = record,
                       .count = paths,
                       .path = paths == 1 ? PathId{mixed_} : path,
                       .phase = paths > 0 ? Phase::Register : Phase::Remove});
  }

 private:
  Track* track_;
  tsl::robin_map<PathId, int> entries_;
  std::uint32_t mixed_ = 0;  // the paths' exclusive or, which is the path when there is one
};

class WatchBars {
 public:
  explicit WatchBars(Timeline& timeline) : timeline_{timeline} {
    for (Actor& actor : timeline.actors) actors_.emplace_back(actor.watching);
    for (LaneTracks& server : timeline.servers) servers_.emplace_back(server.watching);
  }

  void take(std::uint32_t record) {
    const Event& event = timeline_.event(record);
    if (event.kind == EventKind::WatcherStored && !event.repeat) at_client(event, record, 1);
    if (event.kind == EventKind::WatcherRemoved) at_client(event, record, -1);
    if (event.kind == EventKind::HandleEnded) end_handle(event, record);
    if (event.kind == EventKind::WatchAdded || event.kind == EventKind::WatchRemoved)
      at_server(event, record);
  }

 private:
  struct Tables {
    std::vector<std::pair<PathId, int>> changes;
    bool ended = false;
  };

  void at_client(const Event& event, std::uint32_t record, int by) {
    Tables& tables = handles_.grow_to(event.handle);
    if (tables.ended) return;
    tables.changes.emplace_back(event.path, by);
    actors_[timeline_.actor_of[event.client]].change(event.path, by, record, timeline_);
  }

  /// A dead handle's tables are never cleared (X7), but nothing in them can fire.
  void end_handle(const Event& event, std::uint32_t record) {
    Tables& tables = handles_.grow_to(event.handle);
    Bar& bar = actors_[timeline_.actor_of[event.client]];
    for (; !tables.changes.empty(); tables.changes.pop_back()) {
      bar.change(tables.changes.back().first, -tables.changes.back().second, record, timeline_);
    }
    tables.ended = true;
  }

  void at_server(const Event& event, std::uint32_t record) {
    const bool had_entry = !watches_.modes_before(record).empty();
    if (had_entry == event.modes.empty())
      servers_[event.server.index].change(event.path, had_entry ? -1 : 1, record, timeline_);
  }

  Timeline& timeline_;
  WatchLifetimes watches_{timeline_.records, timeline_.program->pool()};
  std::vector<Bar> actors_;
  std::vector<Bar> servers_;
  IdVector<HandleId, Tables> handles_;
};

}  // namespace

void collect_watch_bars(Timeline& timeline) {
  WatchBars bars{timeline};
  for (std::uint32_t record = 0; record < timeline.records.size(); ++record) bars.take(record);
  // Only a server's lane says that nobody is watching.
  for (Actor& actor : timeline.actors)
    std::erase_if(actor.watching, [](const Mark& bar) { return bar.count == 0; });
}

}  // namespace zksim
