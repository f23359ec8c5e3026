// Checks what the comments beside the World's fields say is always so, after every action of generated runs.
#include <algorithm>

#include "sim/play/player.h"
#include "tests/catch.h"
#include "tests/generate/generate.h"

// Catch's own macros are too slow to run for each field after each action.
#define ALWAYS(...) \
  if (!(__VA_ARGS__)) FAIL(#__VA_ARGS__)

namespace zksim {
namespace {

bool contains(const auto& items, auto item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

void check_handle(const World& world, const Pool& pool, const Handle& handle) {
  const EventThread& events = handle.event_thread;
  ALWAYS(events.busy || events.thread.state == Thread::State::Idle);
  ALWAYS(!events.ended || events.dying);
  ALWAYS(handle.phase != SendPhase::Ended || !handle.alive);
  ALWAYS(static_cast<bool>(handle.connection) ==
         is_one_of(handle.phase, SendPhase::Handshaking, SendPhase::Connected));
  ALWAYS(!handle.connection || world.connections[handle.connection].open_at_client);
  ALWAYS(handle.last_zxid <= world.last_zxid);
  ALWAYS(handle.phase == SendPhase::Connected || handle.next_ping == kNever);
  ALWAYS(handle.watches.size() == handle.watches.all(pool).size());
}

void check_connection(const World& world, const Connection& connection) {
  const bool is_open = connection.open_at_client || connection.open_at_server;
  ALWAYS(contains(world.clients[connection.client].connections, connection.id) == is_open);
  ALWAYS(connection.open_at_server || (connection.to_server.empty() && connection.waiting.empty()));
  ALWAYS(!connection.stalled || !connection.waiting.empty());
}

void check_server(const World& world, const Server& server) {
  ALWAYS(!server.serving || (server.running && world.leader));
  ALWAYS(server.applied <= server.logged && server.logged <= world.last_zxid);
  ALWAYS(server.serving || server.commits.empty());
  for (const WatchManager& manager : server.managers) {
    std::size_t entries = 0;
    for (const PathId path : manager.paths()) entries += manager.watch_table(path).size();
    ALWAYS(manager.size() == entries);
  }
}

void check_world(const World& world, const Pool& pool) {
  ALWAYS(!world.leader || world.servers[world.leader].serving);
  for (const Client& client : world.clients) {
    ALWAYS(!client.paused || !client.killed);
    ALWAYS(!client.handle || client.handles.back() == client.handle);
    ALWAYS(std::is_sorted(client.connections.begin(), client.connections.end()));
  }
  for (const Handle& handle : world.handles) check_handle(world, pool, handle);
  for (const Connection& connection : world.connections) check_connection(world, connection);
  for (const Server& server : world.servers) check_server(world, server);
  for (const SessionId id : world.sessions.ids())
    ALWAYS(contains(world.clients[world.sessions[id].client].sessions, id) == world.sessions[id].alive);
  for (const PathId path : world.tree.paths()) {
    const Stat& stat = world.tree.find(path)->stat;
    ALWAYS(static_cast<std::size_t>(stat.num_children) == world.tree.children(path).size());
    ALWAYS(!stat.ephemeral_owner || contains(world.sessions[stat.ephemeral_owner].ephemerals, path));
  }
}

TEST_CASE("the world's invariants hold after every action of generated runs") {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    INFO("seed " << seed);
    const Program program{generate(seed)};
    Player player{program};
    Sink sink;
    while (player.advance(sink)) check_world(player.state().world, program.pool());
    CHECK(player.actions() > 0);
  }
}

}  // namespace
}  // namespace zksim
