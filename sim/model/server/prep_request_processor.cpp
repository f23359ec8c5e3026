// The leader's checks on a write, against the tree as the whole log leaves it.
#include <fmt/format.h>

#include <optional>

#include "sim/model/server/rules.h"

namespace zksim {
namespace {

/// Checks one transaction's writes in turn, and adds their changes to it.
class Preparation {
 public:
  Preparation(Sim& sim, Txn& txn) : tree_{sim.world.tree}, pool_{sim.pool}, txn_{txn} {}

  Code add(const Write& write) {
    if (write.op == Op::Create) return create(write);
    if (write.op == Op::Delete && is_undeletable(write.path)) return Code::BadArguments;
    std::optional<Stat> node = find(write.path);
    if (!node) return Code::NoNode;
    if (write.version != -1 && write.version != node->version) return Code::BadVersion;
    if (write.op == Op::Delete) return remove(write.path, *node);
    if (write.op == Op::SetData) {
      txn_.changes.push_back(
          {.op = Op::SetData, .path = write.path, .data = write.data, .version = ++node->version});
      note(write.path, node);
    }
    return Code::Ok;
  }

 private:
  // The first failure gives the code (P5). A sequential name counts all children ever created (P3).
  Code create(const Write& write) {
    const PathId parent_path = write.path == kRootPath ? kRootPath : pool_.parent(write.path);
    std::optional<Stat> parent = find(parent_path);
    if (!parent) return Code::NoNode;
    PathId path = write.path;
    if (is_sequential(write.mode)) {
      path = pool_.child(parent_path, fmt::format("{}{:010}", pool_.name(path), parent->children_created));
    }
    if (find(path)) return Code::NodeExists;
    if (parent->ephemeral_owner) return Code::NoChildrenForEphemerals;
    const SessionId owner = is_ephemeral(write.mode) ? txn_.session : SessionId{};
    txn_.changes.push_back({.op = Op::Create, .path = path, .data = write.data, .owner = owner});
    ++parent->children_created;
    ++parent->num_children;
    note(parent_path, parent);
    note(path, Stat{.ephemeral_owner = owner});
    return Code::Ok;
  }

  Code remove(PathId path, const Stat& node) {
    if (node.num_children > 0) return Code::NotEmpty;
    txn_.changes.push_back({.op = Op::Delete, .path = path, .owner = node.ephemeral_owner});
    Stat parent = find(pool_.parent(path)).value_or(Stat{});
    --parent.num_children;
    note(pool_.parent(path), parent);
    note(path, std::nullopt);
    return Code::Ok;
  }

  // The root and ZooKeeper's own three nodes cannot be deleted (P6).
  [[nodiscard]] bool is_undeletable(PathId path) const {
    if (!is_zookeepers_own(path, pool_)) return path == kRootPath;
    const std::string text = pool_[path];
    return text == "/zookeeper" || text == "/zookeeper/quota" || text == "/zookeeper/config";
  }

  [[nodiscard]] std::optional<Stat> find(PathId path) const {
    if (const auto changed = changed_.find(path); changed != changed_.end()) return changed->second;
    const DataNode* node = tree_.find(path);
    return node != nullptr ? std::optional{node->stat} : std::nullopt;
  }

  // Each part of a multi sees the changes of the earlier ones (P7).
  void note(PathId path, const std::optional<Stat>& node) {
    if (txn_.op == Op::Multi) changed_[path] = node;
  }

  const DataTree& tree_;
  Pool& pool_;
  Txn& txn_;
  tsl::robin_map<PathId, std::optional<Stat>> changed_;
};

}  // namespace

void prepare(Sim& sim, std::span<const Write> writes, Txn& txn) {
  Preparation preparation{sim, txn};
  for (const Write& write : writes) {
    txn.code = preparation.add(write);
    if (txn.code != Code::Ok) return txn.changes.clear();
  }
}

}  // namespace zksim
