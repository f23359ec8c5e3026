// The part of a state that belongs to no client, and the pieces that both kinds of part are made of.
#include "sim/check/explore/encoder.h"

#include <algorithm>

#include "sim/program/process.h"

namespace zksim::search {

void Encoder::begin(const Branch& branch, ClientId client, std::vector<ClientId>& mentions) {
  branch_ = &branch;
  self_ = client;
  mentions_ = &mentions;
  mentions.clear();
  words_.clear();
}

void Encoder::put_client(ClientId client) {
  put(client == self_);
  if (client != self_) mentions_->push_back(client);
}

void Encoder::put_text(TextId text) {
  if (!text || !symmetry_.names_in_data()) return put(text);
  Shape& shape = shapes_.grow_to(text);
  if (shape.id == kEnd) {
    const std::string_view whole = program_.pool()[text];
    std::vector<std::string> pieces;
    std::size_t done = 0;
    for (const Symmetry::Mention& mention : symmetry_.mentions_in(whole)) {
      pieces.emplace_back(whole.substr(done, mention.at - done));
      shape.clients.push_back(mention.client);
      done = mention.at + mention.length;
    }
    pieces.emplace_back(whole.substr(done));
    shape.id = shape_ids_.try_emplace(std::move(pieces), shape_ids_.size()).first->second;
  }
  put(shape.id);
  for (const ClientId client : shape.clients) put_client(client);
}

void Encoder::put_multi(MultiId multi) {
  if (!multi) return put(kEnd);
  for (const Write& part : program_.pool()[multi]) {
    put(pack(part.op, part.mode), part.path, part.version);
    put_text(part.data);
  }
  put(kEnd);
}

void Encoder::put_session(SessionId session) {
  if (!session || survey_.sees_sessions) return put(session);
  const ClientId client = world().sessions[session].client;
  std::vector<SessionId>& met = sessions_.grow_to(client);
  const auto place = std::find(met.begin(), met.end(), session);
  put(place - met.begin());
  if (place == met.end()) met.push_back(session);
  put_client(client);
}

void Encoder::put_connection_place(ConnectionId connection) {
  if (!connection) return put(kEnd);
  const ClientId client = world().connections[connection].client;
  const std::vector<ConnectionId>& open = world().clients[client].connections;
  const auto place = std::find(open.begin(), open.end(), connection);
  if (place == open.end()) return put(kEnd);
  put(place - open.begin());
  put_client(client);
}

void Encoder::put_stat(const Stat& stat) {
  if (survey_.sees_versions) put(stat.version);
  if (survey_.counts_children) put(stat.children_created);
  if (survey_.sees_zxids) put(stat.czxid, stat.mzxid, stat.pzxid);
}

void Encoder::put_result(const Result& result) {
  put(result.code);
  if (survey_.sees_results || survey_.sees_last_read) put_text(result.data);
  if (!survey_.sees_results) return;
  put(result.created, result.stat.num_children, result.stat.data_length);
  put_stat(result.stat);
  // A stat may outlast the session that it names, and is not always written after that session's client.
  const SessionId owner = result.stat.ephemeral_owner;
  put(survey_.sees_sessions ? owner.index : word_of(static_cast<bool>(owner)));
  if (owner) put_client(world().sessions[owner].client);
  if (result.children) {
    const auto first = static_cast<std::ptrdiff_t>(words_.size());
    for (const PathId child : *result.children) put(child);
    std::sort(words_.begin() + first, words_.end());
  }
  put(kEnd);
}

// The members of a group have lanes of their own, but with the same steps.
void Encoder::put_strand_name(StrandId strand) {
  if (!strand) return put(0);
  const LaneId lane = branch_->state.strands[strand].lane;
  put(lane ? program_[lane].steps.front().index + 2 : 1);
}

void Encoder::put_strands(ClientId client) {
  const State& state = branch_->state;
  sorted_.clear();
  for (StrandId id = state.first_strand(client); id; id = state.strands[id].after)
    sorted_.push_back(pair_key(state.strands[id].lane, id));
  std::sort(sorted_.begin(), sorted_.end());
  for (const std::uint64_t entry : sorted_) {
    const StrandId id{static_cast<std::uint32_t>(entry)};
    const Strand& strand = state.strands[id];
    put_strand_name(id);
    put_strand_name(strand.parent);
    put(strand.stage, strand.next, strand.iteration, strand.outstanding, strand.current,
        strand.frames.size());
    for (const Frame& frame : strand.frames) put(frame.repeat, frame.next, frame.iteration);
  }
  put(kEnd);
}

void Encoder::put_callbacks_heard(ClientId client) {
  if (!facts().callbacks) return;
  for (const Event& event : branch_->heard) {
    if (event.kind == EventKind::StepStarted) put(0);
    if (event.kind != EventKind::CallbackStarted || event.client != client) continue;
    put(pack(true, event.type, event.state, event.op, event.code, event.is_any_order()), event.watcher,
        event.path);
  }
  put(kEnd);
}

void Encoder::put_counts_heard() {
  if (!facts().counters) return;
  for (const Event& event : branch_->heard) {
    if (event.kind == EventKind::StepStarted) put(0, 0, 0);
    if (event.kind == EventKind::NotificationSent) ++words_.end()[-1];
    if (event.kind == EventKind::CallbackStarted) ++words_.end()[-2];
    if (event.kind == EventKind::RequestReceived) ++words_.end()[-3];
  }
}

void Encoder::put_tree(const DataTree& tree) {
  std::vector<PathId> paths = tree.paths();
  std::sort(paths.begin(), paths.end());
  for (const PathId path : paths) {
    const DataNode& node = *tree.find(path);
    put(path);
    put_text(node.data);
    put_stat(node.stat);
    put_session(node.stat.ephemeral_owner);
  }
  put(kEnd);
}

void Encoder::put_server(ServerId id) {
  const Server& server = world().servers[id];
  const auto outranked =
      std::count_if(world().servers.begin(), world().servers.end(), [&](const Server& other) {
        return std::pair{other.epoch, other.logged} < std::pair{server.epoch, server.logged};
      });
  put(pack(server.running, server.serving, outranked), server.lag, server.commits.size());
  if (server.commits.empty()) return;  // its tree is the log's, or will be before it serves
  put_tree(server.tree);
  for (const Txn& txn : server.commits) {
    put(pack(txn.op, txn.code, txn.own_events), txn.changes.size());
    const bool answers_here = txn.connection && world().connections[txn.connection].server == id;
    put_connection_place(answers_here ? txn.connection : ConnectionId{});
    put_session(txn.op == Op::Close ? txn.session : SessionId{});
    for (const Change& change : txn.changes) {
      put(change.op, change.path, survey_.sees_versions ? change.version : 0);
      put_text(change.data);
      put_session(change.owner);
    }
  }
}

void Encoder::put_time(Millis time) { put(time, time >> 32U); }

void Encoder::put_timers(ClientId client) {
  for (const Action timer : branch_->timers) {
    if (timer.client == client) put(timer.kind, timer.subject);
  }
  put(kEnd);
}

std::span<const std::uint32_t> Encoder::shared_part(const Branch& branch, std::vector<ClientId>& mentions) {
  begin(branch, {}, mentions);
  put(branch.faults, pack(branch.failure != nullptr, world().reported.has_value(), branch.aims_at({})),
      world().leader);
  if (survey_.sees_zxids) put(world().last_zxid);
  if (survey_.sees_sessions) put(world().sessions.size());
  if (world().reported) put_result(*world().reported);
  put_strands({});
  put_tree(world().tree);
  for (const ServerId server : world().servers.ids()) put_server(server);
  put_counts_heard();
  put(branch.state.orders_taken, branch.player != nullptr);
  if (branch.player) {
    put(branch.player->entries_left(), pack(branch.state.started, branch.state.past_last_step));
    put_time(world().now);
    put_time(branch.state.strands[kMainStrand].wakes);
    for (const Server& server : world().servers) {
      put_time(server.serving ? 0 : server.joins);
      for (const Txn& txn : server.commits) put_time(txn.ordered);
    }
    put_timers({});
  }
  append_script_key(branch.state, {}, words_);
  return words_;
}

}  // namespace zksim::search
