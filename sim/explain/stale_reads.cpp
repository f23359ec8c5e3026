#include "sim/explain/stale_reads.h"

#include <tsl/robin_map.h>

#include <algorithm>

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

}  // namespace zksim
