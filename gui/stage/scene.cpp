#include "gui/stage/scene.h"

#include <algorithm>

#include "gui/draw/shapes.h"

namespace zksim::gui {
namespace {

using enum EventKind;
using Entries = std::vector<WatchTable::Entry>;
using ZnodeDiffs = std::map<PathId, Diff>;

constexpr std::size_t kMostRecent = 5000;
constexpr std::size_t kSmallWorldBytes = 200'000;

template <class Enum>
std::uint8_t number(Enum value) {
  return static_cast<std::uint8_t>(value);
}

ZnodeDiffs znode_diffs(std::span<const Record> recent, ServerId server) {
  ZnodeDiffs diffs;
  for (const Record& record : recent) {
    const Event& event = record.event;
    if (event.kind != NodeChanged || event.server != server) continue;
    diffs[event.path] =
        event.op == Op::Create ? Diff::Added : (event.op == Op::Delete ? Diff::Removed : Diff::Changed);
  }
  return diffs;
}

/// Depth first and by name, with the nodes that have just been deleted. ZooKeeper's own are left out.
std::vector<ZnodeRow> znode_rows(const DataTree& tree, const ZnodeDiffs& diffs, const Pool& pool) {
  std::multimap<PathId, PathId> deleted;
  for (const auto& [path, diff] : diffs) {
    if (diff == Diff::Removed) deleted.emplace(pool.parent(path), path);
  }
  std::vector<ZnodeRow> rows;
  for (std::vector<ZnodeRow> ahead{{kRootPath}}; !ahead.empty();) {
    ZnodeRow row = ahead.back();
    ahead.pop_back();
    if (const auto diff = diffs.find(row.path); diff != diffs.end()) row.diff = diff->second;
    if (row.depth == 1 && is_zookeepers_own(row.path, pool)) continue;
    rows.push_back(row);
    std::vector<PathId> children =
        tree.find(row.path) != nullptr ? tree.children(row.path) : std::vector<PathId>{};
    for (auto [at, end] = deleted.equal_range(row.path); at != end; ++at) children.push_back(at->second);
    std::ranges::sort(children, std::greater{}, [&](PathId path) { return pool.name(path); });
    for (const PathId child : children) ahead.push_back({child, row.depth + 1});
  }
  return rows;
}

Entries server_watches(const Server& server, ServerId id, std::span<const Record> recent) {
  Entries entries;
  for (const Manager manager : {Manager::Data, Manager::Child}) {
    for (const PathId path : server.watches(manager).paths()) {
      for (const ServerWatch& watch : server.watches(manager).watch_table(path)) {
        entries.push_back(
            {number(manager), path.index, watch.connection.index, Diff::Untouched, watch.modes});
      }
    }
  }
  for (const Record& record : recent) {
    const Event& event = record.event;
    if ((event.kind != WatchAdded && event.kind != WatchRemoved) || event.server != id) continue;
    const Modes modes = server.watches(event.manager).modes(event.path, event.connection);
    const Diff diff =
        modes.empty() ? Diff::Removed : (event.kind == WatchAdded ? Diff::Added : Diff::Changed);
    entries.push_back({number(event.manager), event.path.index, event.connection.index, diff, modes});
  }
  return entries;
}

WatchTable inverse(Entries entries, const Server& server) {
  for (WatchTable::Entry& entry : entries) std::swap(entry.key, entry.value);
  const WatchTable filled{entries};
  for (const Manager manager : {Manager::Data, Manager::Child}) {
    for (const ConnectionId connection : server.watches(manager).connections()) {
      if (filled.find(number(manager), connection.index).empty()) {
        entries.push_back({number(manager), connection.index, WatchTable::kEmptyRow});
      }
    }
  }
  return WatchTable{std::move(entries)};
}

std::vector<SessionId> session_rows(const World& world, const Event& event) {
  std::vector<SessionId> rows;
  for (const Client& client : world.clients)
    rows.insert(rows.end(), client.sessions.begin(), client.sessions.end());
  if (event.kind == SessionExpired && std::ranges::find(rows, event.session) == rows.end())
    rows.push_back(event.session);
  return rows;
}

}  // namespace

Scene::Scene(const View& view) : first_{view.now} {
  const auto same_action = [&] {
    return first_ > 0 && view.records[first_ - 1].action == view.record().action;
  };
  while (same_action() && view.now - first_ < kMostRecent) --first_;
  if (first_ > 0 && !same_action() && view.world().bytes() < kSmallWorldBytes) {
    before_ = view.run.history().state_at(first_ - 1);
  }
}

const ServerScene& Scene::server(const View& view, ServerId server) {
  const auto [entry, added] = servers_.try_emplace(server);
  ServerScene& scene = entry->second;
  if (!added) return scene;
  const Server& state = view.world().servers[server];
  scene.znodes = znode_rows(state.tree, znode_diffs(recent(view), server), view.pool());
  for (std::size_t place = 0; place < scene.znodes.size(); ++place) {
    if (scene.znodes[place].diff != Diff::Untouched) scene.marked_znode = place;
  }
  const Entries watches = server_watches(state, server, recent(view));
  scene.watch_table = WatchTable{watches};
  scene.watch2paths = inverse(watches, state);
  scene.sessions = session_rows(view.world(), view.record().event);
  return scene;
}

const WatchTable& Scene::watchers(const View& view, HandleId handle) {
  const auto [entry, added] = handles_.try_emplace(handle);
  if (!added) return entry->second;
  Entries entries;
  for (const ClientWatch& watch : view.world().handles[handle].watches.all(view.pool())) {
    entries.push_back({number(watch.table), watch.path.index, watch.watcher.index});
  }
  for (const Record& record : recent(view)) {
    const Event& event = record.event;
    if ((event.kind != WatcherStored && event.kind != WatcherRemoved) || event.handle != handle) continue;
    entries.push_back({number(event.table), event.path.index, event.watcher.index,
                       event.kind == WatcherStored ? Diff::Added : Diff::Removed});
  }
  return entry->second = WatchTable{std::move(entries)};
}

std::optional<ClientPart> part_of(const Event& event) {
  switch (event.kind) {  // clang-format off
    case CallMade: case WatchWrapped: case CallReturned:
      return event.on_event_thread ? ClientPart::EventThread : ClientPart::Application;
    case PacketQueued: case RequestSent: case ReplyReceived: case CallFinished: case NotificationReceived:
    case HandleOpened: case AttemptStarted: case ConnectSent: case Connected: case Pinged: case ConnectionLost:
    case HandleEnded: return ClientPart::SendThread;
    case WatcherStored: case WatcherNotStored: case WatcherRemoved: return ClientPart::Watchers;
    case EventQueued: case CallbackQueued: case StateEventSkipped: case ResultQueued: case CallbackStarted:
    case CallbackThrew: case CallbackEnded: return ClientPart::EventThread;
    default: return std::nullopt;
  }  // clang-format on
}

const Event* lit_event(const View& view, const EventFilter& concerns) {
  const std::vector<std::size_t>& lit = view.selection.lit;
  const auto found = std::find_if(lit.rbegin(), lit.rend(), [&](std::size_t record) {
    return record < view.records.size() && concerns(view.records[record].event);
  });
  return found != lit.rend() ? &view.records[*found].event : nullptr;
}

void mark_lit(const View& view, const Box& box, const EventFilter& concerns) {
  if (const Event* event = lit_event(view, concerns))
    fill(box.inset(1, 3).take_left(4), ink_of(phase_of(*event)), 2);
}

void mark_changed(const Box& box, const Event& event) {
  const Phase phase = phase_of(event);
  fill(box, {ink_of(phase), phase == Phase::None ? 0.08F : 0.14F}, 5);
}

}  // namespace zksim::gui
