#include "sim/explain/belief.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <array>

namespace zksim {
namespace {

/// Follows the tree and each client's last reads.
class Beliefs {
 public:
  explicit Beliefs(const Program& program) : program_{program} {}

  void on(const Event& event, std::size_t record) {
    if (event.kind == EventKind::ChangeOrdered) on_change(event, record);
    const bool has_result =
        event.kind == EventKind::CallReturned || (event.kind == EventKind::CallbackStarted && event.async);
    if (has_result && event.op == Op::GetData && event.code == Code::Ok) on_read(event, record);
  }

  [[nodiscard]] std::vector<StaleRead> stale() const {
    std::vector<StaleRead> found;
    for (StaleRead belief : beliefs_) {
      if ((nodes_.has(belief.path) ? nodes_[belief.path].data : kEmptyText) == belief.believed) continue;
      const auto outdated = outdated_.find(pair_key(belief.path, belief.believed));
      if (outdated != outdated_.end()) belief.from = std::max(belief.from, outdated->second);
      found.push_back(belief);
    }
    std::stable_sort(found.begin(), found.end(),
                     [](const StaleRead& a, const StaleRead& b) { return a.from < b.from; });
    return found;
  }

 private:
  struct Node {
    TextId data = kEmptyText;  // none once deleted
  };

  void on_change(const Event& event, std::size_t record) {
    const TextId after = event.op == Op::Delete ? TextId{} : event.data;
    const TextId before = std::exchange(nodes_.grow_to(event.path).data, after);
    if (before != after) outdated_[pair_key(event.path, before)] = record;
  }

  void on_read(const Event& event, std::size_t record) {
    const PathId path = program_.pool().to_server(program_.setup().clients[event.client].chroot, event.path);
    const auto [place, is_new] = places_.try_emplace(pair_key(event.client, path), beliefs_.size());
    if (is_new) beliefs_.push_back({.client = event.client, .path = path});
    StaleRead& belief = beliefs_[place->second];
    if (std::exchange(belief.believed, event.data) != event.data) belief.from = record;
  }

  const Program& program_;
  IdVector<PathId, Node> nodes_;
  std::vector<StaleRead> beliefs_;                             // each from its first reading
  tsl::robin_map<std::uint64_t, std::size_t, Spread> places_;  // by client and path
  /// By path and data: the last write that replaced it.
  tsl::robin_map<std::uint64_t, std::size_t, Spread> outdated_;
};

/// Counts the entries at each path, over all servers.
class Coverage {
 public:
  explicit Coverage(const Pool& pool) : pool_{pool} {}

  void on(const Event& event, std::size_t record) {
    if (event.kind == EventKind::WatchAdded || event.kind == EventKind::WatchRemoved) on_entry(event, record);
    if (event.kind != EventKind::ChangeOrdered) return;
    count_write(event.path, Manager::Data);
    if (event.op == Op::Delete) count_write(event.path, Manager::Child);
    if (event.op != Op::SetData) count_write(pool_.parent(event.path), Manager::Child);
  }

  std::vector<Unwatched> gaps;

 private:
  struct Row {
    std::size_t entries = 0;
    std::size_t recursive = 0;
    std::optional<std::size_t> open;  // its place in `gaps`
  };

  Row& row(PathId path, Manager manager) { return rows_.grow_to(path)[static_cast<std::size_t>(manager)]; }

  bool is_covered_from_above(PathId path) {
    for (PathId above = path; above; above = pool_.parent(above)) {
      if (row(above, Manager::Data).recursive > 0) return true;
    }
    return false;
  }

  void on_entry(const Event& event, std::size_t record) {
    Modes& modes = entries_[static_cast<std::size_t>(event.manager)][pair_key(event.connection, event.path)];
    const Modes before = std::exchange(modes, event.modes);
    const auto recount = [](std::size_t& count, bool was, bool is) {
      count = count + (is ? 1 : 0) - (was ? 1 : 0);
    };
    Row& here = row(event.path, event.manager);
    recount(here.entries, !before.empty(), !modes.empty());
    recount(here.recursive, before.has(WatcherMode::PersistentRecursive),
            modes.has(WatcherMode::PersistentRecursive));
    if (here.entries > 0) close(here, record);
    if (here.recursive > 0 && !before.has(WatcherMode::PersistentRecursive)) close_below(event.path, record);
    if (here.entries > 0 || is_covered_from_above(event.path)) return;
    here.open = gaps.size();
    gaps.push_back({.path = event.path, .manager = event.manager, .from = record});
    for (PathId above = event.path; above; above = pool_.parent(above))
      below_.grow_to(above).push_back(gaps.size() - 1);
  }

  void close(Row& at, std::size_t record) {
    if (const auto open = std::exchange(at.open, std::nullopt)) gaps[*open].until = record;
  }

  void close_below(PathId path, std::size_t record) {
    for (const std::size_t gap : std::exchange(below_.grow_to(path), {})) {
      close(row(gaps[gap].path, gaps[gap].manager), record);
    }
  }

  void count_write(PathId path, Manager manager) {
    if (const auto open = row(path, manager).open) ++gaps[*open].writes;
  }

  const Pool& pool_;
  IdVector<PathId, std::array<Row, 2>> rows_;
  IdVector<PathId, std::vector<std::size_t>> below_;  // the gaps that a recursive watch here would end
  std::array<tsl::robin_map<std::uint64_t, Modes, Spread>, 2> entries_;
};

}  // namespace

bool is_stale(const Program& program, const World& world, ClientId client, PathId path) {
  const TextId* read = world.clients[client].last_read.find(path);
  if (read == nullptr) return false;
  const DataNode* node =
      world.tree.find(program.pool().to_server(program.setup().clients[client].chroot, path));
  return node == nullptr || node->data != *read;
}

std::vector<StaleRead> stale_reads(const Program& program, std::span<const Record> records) {
  Beliefs beliefs{program};
  for (std::size_t record = 0; record < records.size(); ++record) beliefs.on(records[record].event, record);
  return beliefs.stale();
}

std::vector<Unwatched> unwatched(const Program& program, std::span<const Record> records) {
  Coverage coverage{program.pool()};
  for (std::size_t record = 0; record < records.size(); ++record) coverage.on(records[record].event, record);
  return std::move(coverage.gaps);
}

}  // namespace zksim
