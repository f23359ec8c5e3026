#include <algorithm>

#include "sim/check/guarantees/watches.h"
#include "sim/model/world.h"

namespace zksim {
namespace {

bool is_heard(const World& world, ConnectionId connection) {
  const Connection& wire = world.connections[connection];
  const Client& client = world.clients[wire.client];
  return wire.open_at_server && client.link == Link::Up && !client.paused && !client.killed;
}

WatcherMode mode_of(Table table) {
  if (is_one_shot(table)) return WatcherMode::Standard;
  return table == Table::Persistent ? WatcherMode::Persistent : WatcherMode::PersistentRecursive;
}

}  // namespace

void WatchChecks::audit(const World& world) {
  std::vector<PathId> paths;
  for (const Book& book : books_) {
    if (!book.connection || !is_heard(world, book.connection)) continue;
    paths.clear();
    for (const auto& row : book.rows) paths.push_back(row.first);
    std::sort(paths.begin(), paths.end());  // so that every build names the same one first
    for (const PathId path : paths) {
      book.rows.find(path)->for_each([&](const HeldWatch& held) {
        if (!held.excused) audit_entry(book, path, held, world);
      });
    }
  }
}

void WatchChecks::audit_entry(const Book& book, PathId path, const HeldWatch& held, const World& world) {
  const PathId full = findings_.program.pool().to_server(findings_.setup(book.client).chroot, path);
  const auto served = [&](Manager manager) {
    const Modes modes = world.servers[book.server].watches(manager).modes(full, book.connection);
    return findings_.is_3_8_0() ? !modes.empty() : modes.has(mode_of(held.table));
  };
  const bool in_child = held.table == Table::Child || held.table == Table::Persistent;
  const Event about{.client = book.client, .server = book.server, .path = path, .watcher = held.watcher};
  findings_.require(
      (held.table == Table::Child || served(Manager::Data)) && (!in_child || served(Manager::Child)),
      Guarantee::NoLostWatch, about, "a client holds a watch that its server does not");
  findings_.require(is_up_to_date(book, full, held), Guarantee::NoLostWatch, about,
                    "a watch has not heard of a change that fires it");
}

bool WatchChecks::is_up_to_date(const Book& book, PathId path, const HeldWatch& held) const {
  const ReplicaChecks::Node& node = replicas_.node(book.server, path);
  const Zxid without_gap = std::max(held.since, book.resumed);  // L9
  switch (held.table) {
    case Table::Data:
      return node.data && node.changed <= held.since;
    case Table::Exist:
      return !node.data;
    case Table::Child:
      return node.data && node.children_changed <= held.since;
    case Table::Persistent:
      return std::max(node.changed, node.children_changed) <= without_gap;
    case Table::PersistentRecursive:
      break;
  }
  return node.subtree_changed <= without_gap;
}

}  // namespace zksim
