#include <fmt/format.h>

#include <array>
#include <cmath>

#include "gui/draw/widgets.h"
#include "gui/stage/cards.h"
#include "sim/explain/captions/labels.h"

namespace zksim::gui {
namespace {

constexpr float kIndent = 14;
constexpr int kMostIndents = 6;
constexpr float kNameColumn = 104;

std::string_view kind_of(const WatchTable::Entry& entry) {
  if (entry.modes.has(WatcherMode::PersistentRecursive)) return "recursive";
  return entry.modes.has(WatcherMode::Persistent) ? "persistent" : word(static_cast<Manager>(entry.table));
}

/// Who watches the node in one manager, as a chip at the right of its row.
void draw_watches(const View& view, WatchTable::Row watches, Box& row) {
  const auto is_live = [](const WatchTable::Entry& entry) { return entry.diff != Diff::Removed; };
  const auto first = std::ranges::find_if(watches, is_live);
  if (first == watches.end()) return;
  const auto count = std::ranges::count_if(watches, is_live);
  const ClientId client = view.world().connections[ConnectionId{first->value}].client;
  const std::string_view manager = word(static_cast<Manager>(first->table));
  const std::string full =
      count == 1 ? fmt::format("{} · {}", kind_of(*first), name_label(view.program.name(client)))
                 : fmt::format("{} × {}", manager, count);
  const std::string text = chip_width(full) <= row.width() * 0.45F ? full : fmt::format("{}", count);
  const Box box = row.take_right(chip_width(text)).with_height(20);
  chip(box, text, Ink::Register);
  tooltip(box, tr("watchedBy", {{"watches", full}}));
  row.take_right(5);
}

const DataNode* node_before(const StageView& stage, ServerId server, PathId path) {
  return stage.scene.before() != nullptr ? stage.scene.before()->servers[server].tree.find(path) : nullptr;
}

void draw_contents(const StageView& stage, ServerId server, const ZnodeRow& znode, const DataNode& node,
                   Box row) {
  const View& view = stage.view;
  const DataNode* before = node_before(stage, server, znode.path);
  if (znode.diff == Diff::Changed && before != nullptr) {
    Box half = Box{row}.take_left(row.width() * 0.4F);
    row.left = label(half, data_label(view.pool()[before->data]), kMonoMuted).right + 6;
    take_label(row, "→", kMonoMuted, 6);
  }
  if (node.data != kEmptyText || znode.diff == Diff::Changed) {
    const Ink ink = znode.diff == Diff::Untouched ? Ink::Text : Ink::Trigger;
    take_label(row, data_label(view.pool()[node.data], 80), {Face::MonoSmall, ink});
  }
  if (!node.stat.ephemeral_owner || row.width() < 50) return;
  const ClientId owner = view.world().sessions[node.stat.ephemeral_owner].client;
  label(row, tr("ephemeral", {{"client", name_label(view.program.name(owner))}}), kMuted);
}

std::string details(const View& view, PathId path, const DataNode& node) {
  return fmt::format("{} = {}\nversion {} · czxid {} · mzxid {} · pzxid {}",
                     path_label(view.pool()[path], 300), data_label(view.pool()[node.data], 300),
                     node.stat.version, zxid_label(node.stat.czxid), zxid_label(node.stat.mzxid),
                     zxid_label(node.stat.pzxid));
}

void draw_znode(const StageView& stage, ServerId server, const ZnodeRow& znode, Box row) {
  const View& view = stage.view;
  const DataNode* node = view.world().servers[server].tree.find(znode.path);
  if (znode.diff != Diff::Untouched)
    fill(row.inset(0, 1), {node != nullptr ? Ink::Trigger : Ink::Remove, 0.15F}, 5);
  if (hovered(row)) fill(row.inset(0, 1), {Ink::Muted, 0.14F}, 5);
  mark_lit(view, row.inset(1, 0), [&](const Event& lit) {
    return lit.kind == EventKind::NodeChanged && lit.server == server && lit.path == znode.path;
  });
  const Box whole = row;
  stage.menu.attach(row, {.kind = Thing::Kind::Znode, .server = server, .path = znode.path});
  row = row.inset(7, 0);
  for (int level = 0; level < std::min(znode.depth, kMostIndents); ++level) {
    const Box indent = row.take_left(kIndent);
    line({indent.left + 4, indent.top}, {indent.left + 4, indent.bottom}, Ink::Rule);
  }
  const WatchTable& watches = stage.scene.server(view, server).watch_table;
  for (const Manager manager : {Manager::Child, Manager::Data}) {
    draw_watches(view, watches.find(static_cast<std::uint8_t>(manager), znode.path.index), row);
  }
  const bool bare = node == nullptr || (node->data == kEmptyText && !node->stat.ephemeral_owner);
  const Box name =
      label(Box{row}.take_left(row.width() * (bare ? 1 : 0.62F)),
            znode.depth == 0 ? "/" : view.pool().name(znode.path),
            {Face::Mono, node != nullptr ? Ink::Text : Ink::Remove, Align::Left, node == nullptr});
  if (node == nullptr) return;
  row.take_left(std::max(name.right + 10, std::min(whole.left + kNameColumn, row.centre().x - 20)) -
                row.left);
  draw_contents(stage, server, znode, *node, row);
  if (hovered(whole) && mouse().x < row.right) tooltip(whole, details(view, znode.path, *node));
}

/// The session that an event opens, renews or ends, if any.
SessionId affected_session(const Event& event) {
  return phase_of(event) == Phase::Session || phase_of(event) == Phase::Fault ? event.session : SessionId{};
}

/// The time until a session expires, or nothing while there is no leader to count it down.
std::optional<Millis> time_left(const View& view, SessionId session) {
  if (!view.world().sessions[session].alive) return 0;
  if (!view.world().leader) return std::nullopt;
  return std::max<Millis>(0,
                          session_deadline(view.world(), view.program.setup(), session) - view.world().now);
}

std::string timer_text(const Session& session, std::optional<Millis> left, bool attached, float width) {
  if (!session.alive) return tr("session.expired");
  if (!left) return tr("session.noLeader");
  std::string time = fmt::format("{:.1f} s", static_cast<double>(*left) / 1000);
  std::string text = tr(attached ? "session.left" : "session.detached", {{"time", time}});
  return width_of(text, Face::Small) <= width ? text : time;
}

void draw_session(const StageView& stage, SessionId id, Box row) {
  const View& view = stage.view;
  const Session& session = view.world().sessions[id];
  const Event& event = view.record().event;
  if (affected_session(event) == id) mark_changed(row.inset(0, 1), event);
  if (hovered(row)) fill(row.inset(0, 1), {Ink::Muted, 0.14F}, 5);
  const Thing thing{.kind = Thing::Kind::Session, .client = session.client};
  stage.menu.attach(row, thing);
  note_shown(thing_name(view, thing), row, false);
  explain_term(row, "sessionTimer");

  const bool attached = session.owner && view.world().connections[session.owner].open_at_server;
  const std::optional<Millis> left = time_left(view, id);
  const float part = static_cast<float>(left.value_or(session.timeout)) / static_cast<float>(session.timeout);
  const Point centre = row.take_left(30).centre();
  arc(centre, 7.5F, 1, Ink::Rule, 3.5F);
  arc(centre, 7.5F, ease(fmt::format("session {}", id.index), std::min(part, 1.F)),
      attached ? Ink::Session : Ink::Fault, 3.5F);
  if (!attached) cross(centre, 5, Ink::Fault);
  const Box name = label(Box{row}.take_left(row.width() * 0.58F), view.program.name(session.client),
                         {Face::Mono, session.alive ? Ink::Text : Ink::Fault, Align::Left, !session.alive});
  row.take_left(std::max(name.width() + 8, row.width() * 0.25F));
  label(row, timer_text(session, left, attached, row.width()), kMuted);
}

constexpr float kHeading = 24;
constexpr float kSectionGap = 4;
constexpr float kMostSectionPadding = 10;

struct ServerRole {
  std::string_view key;
  Ink ink;
};

ServerRole role_of(const World& world, ServerId server) {
  if (!world.servers[server].running) return {"stopped", Ink::Fault};
  if (!world.servers[server].serving) return {"looking", Ink::Fault};
  return world.leader == server ? ServerRole{"leader", Ink::Session} : ServerRole{"follower", Ink::Muted};
}

/// How far a server is behind, in transactions or else in time. Empty if it is up to date.
std::string lag_text(const World& world, ServerId id) {
  const Server& server = world.servers[id];
  const int behind = static_cast<int>(world.last_zxid) - static_cast<int>(server.applied);
  if (behind > 0) return tr("behind", {{"n", behind}});
  return server.lag > 0 ? tr("lags", {{"time", duration_label(server.lag)}}) : "";
}

struct Heights {
  float znodes;
  float tables;
  float sessions;
  float padding;  // extra space between the sections
};

/// Shares out the rows one at a time in turn, so that no long section crowds out the others.
Heights share(const std::array<std::size_t, 3>& wanted, float height) {
  std::array<std::size_t, 3> given{1, 1, 1};
  auto left = static_cast<int>(height / kTableRow) - 3;
  for (bool any = true; any && left > 0;) {
    any = false;
    for (std::size_t i = 0; i < given.size() && left > 0; ++i) {
      if (given[i] >= wanted[i]) continue;
      ++given[i];
      --left;
      any = true;
    }
  }
  const auto rows = [&](std::size_t section) { return static_cast<float>(given[section]) * kTableRow; };
  const float spare = std::max(0.F, height - rows(0) - rows(1) - rows(2));
  const float padding = std::floor(std::min(spare / 3, kMostSectionPadding));
  const float growth = std::floor((spare - 3 * padding) / 2);
  return {rows(0) + growth, rows(1) + growth, rows(2), padding};
}

void draw_znodes(const StageView& stage, ServerId server, const Box& box) {
  const ServerScene& scene = stage.scene.server(stage.view, server);
  list("znodes", box.inset(-7, 0), scene.znodes.size(), kTableRow, scene.marked_znode,
       [&](std::size_t place, Box row) { draw_znode(stage, server, scene.znodes[place], row); });
}

void draw_sessions(const StageView& stage, ServerId server, const Box& box, std::size_t columns) {
  const std::vector<SessionId>& sessions = stage.scene.server(stage.view, server).sessions;
  const auto found = std::ranges::find(sessions, affected_session(stage.view.record().event));
  std::optional<std::size_t> focus;
  if (found != sessions.end()) focus = static_cast<std::size_t>(found - sessions.begin()) / columns;
  list("sessions", box.inset(-5, 0), (sessions.size() + columns - 1) / columns, kTableRow, focus,
       [&](std::size_t place, Box row) {
         const float width = row.width() / static_cast<float>(columns);
         for (std::size_t i = place * columns; i < std::min(sessions.size(), (place + 1) * columns); ++i) {
           draw_session(stage, sessions[i], row.take_left(width));
         }
       });
}

void draw_heading(Box& box, std::string_view text, std::string_view term) {
  explain_term(label(box.take_top(kHeading), text, kMuted), term);
}

void draw_rule(Box& box, float padding) {
  const Point start{box.left, box.take_top(kSectionGap + padding).bottom - padding / 2};
  line(start, {box.right, start.y}, Ink::Rule);
}

void draw_tables(const StageView& stage, ServerId server, Box box) {
  const View& view = stage.view;
  const ServerScene& scene = stage.scene.server(view, server);
  const Event& event = view.record().event;
  const auto concerns = [&](const Event& e) {
    using enum EventKind;
    return e.server == server &&
           (e.kind == WatchAdded || e.kind == WatchersLookedUp || e.kind == WatchRemoved);
  };
  if (concerns(event)) mark_changed({box.left - 7, box.top + 2, box.right + 7, box.bottom + 2}, event);
  mark_lit(view, box.inset(-kCardPadding, 0), concerns);
  const auto manager = [](std::uint8_t number) { return std::string{word(static_cast<Manager>(number))}; };
  const auto path = [&](std::uint32_t id) { return view.pool()[PathId{id}]; };
  const auto client = [&](std::uint32_t id) {
    return name_label(view.program.name(view.world().connections[ConnectionId{id}].client));
  };
  const auto stays = [&](std::uint32_t id) {
    return view.world().connections[ConnectionId{id}].open_at_server;
  };
  const bool wide = box.width() >= 350 && scene.watch2paths.has_several_tables();
  Box left = box.take_left(box.width() * (wide ? 0.5F : 0.56F));
  left.take_right(8);
  draw_heading(left, "watchTable", "watchTable");
  scene.watch_table.draw("watchTable", left, {manager, path, client});
  draw_heading(box, "watch2Paths", "watch2Paths");
  scene.watch2paths.draw("watch2Paths", box,
                         {wide ? manager : decltype(WatchTable::Labels::table){}, client, path, stays});
}

void draw_header(const StageView& stage, ServerId id, Box row) {
  const World& world = stage.view.world();
  row.right += 10;
  stage.menu.draw_button(row.take_right(22).with_height(26), {.kind = Thing::Kind::Server, .server = id},
                         stage.view);
  take_label(row, server_title(stage.view, id), {Face::Title});
  const ServerRole role = role_of(world, id);
  if (world.servers.size() > 1 || !world.servers[id].serving)
    explain_term(take_chip(row, tr(role.key), role.ink), role.key);
  explain_term(take_label(row, "zxid " + zxid_label(world.servers[id].applied),
                          {Face::MonoSmall, Ink::Muted, Align::Right}),
               "zxid");
  if (const Millis lag = world.servers[id].lag; lag > 0) {
    explain_term(label(row, tr("lags", {{"time", duration_label(lag)}}), {Face::Small, Ink::Fault}), "lag");
  }
}

}  // namespace

void draw_server(const StageView& stage, ServerId server, const Box& box) {
  if (right_clicked(box)) stage.menu.open({.kind = Thing::Kind::Server, .server = server});
  const ServerScene& scene = stage.scene.server(stage.view, server);
  Box body = box.inset(kCardPadding, 0);
  draw_header(stage, server, body.take_top(kCardHeader));
  body.top -= 6;
  const float room = body.height() - 3 * (kHeading + kSectionGap);
  const std::size_t tables = std::max(scene.watch_table.rows(), scene.watch2paths.rows());
  const bool crowded =
      static_cast<float>(scene.znodes.size() + std::max<std::size_t>(tables, 1) + scene.sessions.size()) *
          kTableRow >
      room;
  const std::size_t columns = crowded && body.width() >= 280 ? 2 : 1;
  const auto [znodes, watches, sessions, padding] =
      share({scene.znodes.size(), tables, (scene.sessions.size() + columns - 1) / columns}, room);

  draw_heading(body, "znodes", "znode");
  draw_znodes(stage, server, body.take_top(znodes));
  if (body.height() < kSectionGap + kHeading + watches) return;
  draw_rule(body, padding);
  draw_tables(stage, server, body.take_top(kHeading + watches));
  if (body.height() < kSectionGap + kHeading + sessions) return;
  draw_rule(body, padding);
  draw_heading(body, tr(stage.view.world().servers.size() > 1 ? "leadersSessions" : "sessions"), "session");
  draw_sessions(stage, server, body.take_top(sessions), columns);
}

void draw_server_tile(const StageView& stage, ServerId server, const Box& box) {
  constexpr float kLine = 17;
  const World& world = stage.view.world();
  const ServerRole role = role_of(world, server);
  if (right_clicked(box)) stage.menu.open({.kind = Thing::Kind::Server, .server = server});
  const float lines = std::clamp(std::floor((box.height() - 8) / kLine), 1.F, 3.F);
  Box body = box.inset(9, 0).with_height(lines * kLine);
  Box header = body.take_top(kLine);
  take_label(header, server_name(server), {Face::Bold, role.ink == Ink::Fault ? Ink::Fault : Ink::Text}, 4);
  label(header, tr(role.key), {Face::Small, role.ink, Align::Right});
  const std::string lag = lag_text(world, server);
  const std::size_t watches =
      world.servers[server].managers[0].size() + world.servers[server].managers[1].size();
  if (lines >= 2) {
    const Ink ink = world.servers[server].lag > 0 ? Ink::Fault : Ink::Muted;
    label(body.take_top(kLine), lag.empty() ? "zxid " + zxid_label(world.servers[server].applied) : lag,
          {Face::Small, ink});
  }
  if (lines >= 3)
    label(body, tr("group.watches", {{"n", watches}}),
          {Face::Small, watches > 0 ? Ink::Register : Ink::Muted});
}

}  // namespace zksim::gui
