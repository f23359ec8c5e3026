#include "sim/check/guarantees/server_tables.h"

#include "sim/model/world.h"

namespace zksim {
namespace {

/// Stands for a set of (path, connection) pairs, whatever their order.
struct Digest {
  std::size_t count = 0;
  std::uint64_t sum = 0;
  void add(PathId path, ConnectionId connection) {
    ++count;
    sum += Spread{}(Spread{}(pair_key(path, connection)));
  }
  friend bool operator==(const Digest&, const Digest&) = default;
};

void audit_manager(const WatchManager& manager, ServerId server, const World& world, Findings& findings) {
  Digest by_path;
  Digest by_connection;
  for (const PathId path : manager.paths()) {
    for (const ServerWatch& watch : manager.watch_table(path)) by_path.add(path, watch.connection);
  }
  for (const ConnectionId id : manager.connections()) {
    const Connection& connection = world.connections[id];
    manager.for_each_of(id, [&](const ServerWatch& watch) {
      by_connection.add(watch.path, id);
      if (connection.open_at_server && connection.server == server) return;
      findings.report(Guarantee::ServerTables,
                      {.client = connection.client, .server = server, .path = watch.path},
                      "a server holds a watch for a connection that is not open to it");
    });
  }
  findings.require(by_path == by_connection, Guarantee::ServerTables, {.server = server},
                   "watchTable and watch2Paths hold different pairs");
}

}  // namespace

void audit_server_tables(const World& world, Findings& findings) {
  for (const ServerId server : world.servers.ids()) {
    for (const WatchManager& manager : world.servers[server].managers)
      audit_manager(manager, server, world, findings);
  }
}

std::size_t server_tables_size(const World& world) {
  constexpr std::size_t kBytesPerStep = 32;  // counted by bytes, since reading an empty row takes time too
  std::size_t bytes = 0;
  for (const Server& server : world.servers) {
    for (const WatchManager& manager : server.managers) bytes += manager.bytes();
  }
  return bytes / kBytesPerStep;
}

}  // namespace zksim
