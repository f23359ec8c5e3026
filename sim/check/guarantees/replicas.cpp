#include "sim/check/guarantees/replicas.h"

#include <utility>

namespace zksim {
namespace {

ReplicaChecks::Change change_of(const Event& event) {
  return {
      .op = event.op, .path = event.path, .data = event.data, .version = event.version, .zxid = event.zxid};
}

bool follows(Zxid next, Zxid last) { return static_cast<int>(next) == static_cast<int>(last) + 1; }

}  // namespace

ReplicaChecks::ReplicaChecks(Findings& findings) : findings_{findings}, ordered_{.zxid = Zxid::Start} {
  Replica fresh;
  fresh.nodes.grow_to(kRootPath).data = kEmptyText;
  // A fresh tree has ZooKeeper's own nodes (P9).
  for (const char* path : {"/zookeeper", "/zookeeper/quota", "/zookeeper/config"}) {
    change(fresh, {Op::Create, findings.program.pool().path(path), kEmptyText, 0, Zxid::Start});
  }
  while (replicas_.size() < findings.program.setup().servers) replicas_.add(fresh);
}

void ReplicaChecks::txn_ordered(const Event& event) {
  require_ephemerals_gone();
  findings_.require(follows(event.zxid, ordered_.zxid), Guarantee::AtomicAndDurable, event,
                    "a transaction did not get the next zxid");
  ordered_ = event;
  if (event.op == Op::Connect || event.op == Op::Close) {
    sessions_.grow_to(event.session).alive = event.op == Op::Connect;
  } else if (event.handle) {
    Writes& writes = writes_.grow_to(event.handle);
    findings_.require(event.xid != writes.last_xid, Guarantee::AtomicAndDurable, event,
                      "a write was ordered twice");
    findings_.require(event.xid >= writes.last_xid, Guarantee::SequentialConsistency, event,
                      "a write was ordered after one that its client made later");
    writes.last_xid = event.xid;
    writes.unanswered.push({.xid = event.xid, .zxid = event.zxid, .code = event.code});
  }
}

void ReplicaChecks::change_ordered(const Event& event) {
  findings_.require(ordered_.code == Code::Ok && event.zxid == ordered_.zxid, Guarantee::AtomicAndDurable,
                    event, "a change belongs to no transaction that succeeded");
  for (Replica& replica : replicas_) replica.to_apply.push(change_of(event));
  if (event.op == Op::SetData) return;
  SessionId& owner = owners_.grow_to(event.path);
  if (owner) --sessions_[owner].ephemerals;
  owner = event.op == Op::Create ? event.session : SessionId{};
  if (!owner) return;
  ++sessions_.grow_to(owner).ephemerals;
  findings_.require(sessions_[owner].alive, Guarantee::Sessions, event,
                    "an ephemeral node was made for a session that has ended");
}

void ReplicaChecks::require_ephemerals_gone() {
  findings_.require(ordered_.op != Op::Close || sessions_[ordered_.session].ephemerals == 0,
                    Guarantee::Sessions, ordered_, "an ephemeral node outlived its session");
}

void ReplicaChecks::require_whole(const Replica& replica, const Event& event) {
  findings_.require(replica.to_apply.empty() || replica.to_apply.front().zxid > replica.applied,
                    Guarantee::AtomicAndDurable, event, "a server has applied only part of a transaction");
}

void ReplicaChecks::txn_applied(const Event& event) {
  Replica& replica = replicas_[event.server];
  require_whole(replica, event);
  findings_.require(follows(event.zxid, replica.applied) && event.zxid <= ordered_.zxid,
                    Guarantee::AtomicAndDurable, event,
                    "a server applied another transaction than the log's next");
  replica.applied = event.zxid;
}

void ReplicaChecks::node_changed(const Event& event) {
  Replica& replica = replicas_[event.server];
  replica.latest = change_of(event);
  ++replica.changes;
  findings_.require(
      event.zxid == replica.applied && !replica.to_apply.empty() && replica.to_apply.pop() == replica.latest,
      Guarantee::AtomicAndDurable, event, "a server made a change that is not the log's next");
  change(replica, replica.latest);
}

void ReplicaChecks::serving_started(const Event& event) {
  Replica& replica = replicas_[event.server];
  findings_.require(event.zxid >= replica.applied && event.zxid <= ordered_.zxid, Guarantee::AtomicAndDurable,
                    event, "a server came back with another log than it had");
  replica.applied = event.zxid;
  while (!replica.to_apply.empty() && replica.to_apply.front().zxid <= event.zxid) {
    change(replica, replica.to_apply.pop());
  }
}

void ReplicaChecks::change(Replica& replica, const Change& change) const {
  const Pool& pool = findings_.program.pool();
  Node& node = replica.nodes.grow_to(change.path);
  node.data = change.op == Op::Delete ? TextId{} : change.data;
  node.version = change.version;
  if (std::exchange(node.changed, change.zxid) <= replica.subtrees_at)
    replica.stale_paths.push_back(change.path);
  if (change.op == Op::SetData || change.path == kRootPath) return;
  node.children_changed = change.zxid;
  Node& parent = replica.nodes[pool.parent(change.path)];
  const std::int32_t gain = change.op == Op::Create ? 1 : -1;
  parent.children_changed = change.zxid;
  parent.children += gain;
  parent.children_digest += static_cast<std::uint64_t>(gain) * Spread{}(change.path.index);
}

void ReplicaChecks::update_subtrees() {
  const Pool& pool = findings_.program.pool();
  for (Replica& replica : replicas_) {
    IdVector<PathId, Node>& nodes = replica.nodes;
    // Newest first, so that an older change stops at the first ancestor that has a later zxid.
    for (; !replica.stale_paths.empty(); replica.stale_paths.pop_back()) {
      PathId path = replica.stale_paths.back();
      for (const Zxid zxid = nodes[path].changed; path && nodes[path].subtree_changed < zxid;
           path = pool.parent(path))
        nodes[path].subtree_changed = zxid;
    }
    replica.subtrees_at = replica.applied;
  }
}

void ReplicaChecks::reply_sent(const Event& event) {
  const Replica& replica = replicas_[event.server];
  require_whole(replica, event);
  findings_.require(event.zxid == replica.applied, Guarantee::SingleSystemImage, event,
                    "a reply does not carry the last zxid that its server applied");
  if (event.code == Code::SessionExpired) return;  // a closing session gets no result (X1)
  if (is_read(event.op)) check_read(event);
  if (is_write(event.op)) check_write(event);
}

void ReplicaChecks::check_read(const Event& reply) {
  const Node& node = this->node(reply.server, reply.path);
  bool same = reply.code == (node.data ? Code::Ok : Code::NoNode);
  if (same && node.data) {
    same = reply.op == Op::GetChildren
               ? reply.children() == node.children && reply.children_digest() == node.children_digest
               : reply.version == node.version && (reply.op == Op::Exists || reply.data == node.data);
  }
  findings_.require(same, Guarantee::SingleSystemImage, reply,
                    "a read does not show the tree as of its zxid");
}

void ReplicaChecks::check_write(const Event& reply) {
  Fifo<Write>& unanswered = writes_.grow_to(reply.handle).unanswered;
  Write write;
  // The replies to earlier writes may have been lost with a connection (L2).
  while (!unanswered.empty() && write.xid < reply.xid) write = unanswered.pop();
  findings_.require(write.xid == reply.xid && write.code == reply.code && write.zxid <= reply.zxid,
                    Guarantee::AtomicAndDurable, reply,
                    "a write was answered, but not applied with that code");
}

void ReplicaChecks::settled(const Event& event) {
  require_ephemerals_gone();
  for (const Replica& replica : replicas_) require_whole(replica, event);
}

}  // namespace zksim
