#include <fmt/format.h>

#include <array>
#include <cmath>

#include "gui/draw/widgets.h"
#include "gui/stage/cards.h"
#include "gui/stage/names.h"
#include "sim/explain/captions/labels.h"

namespace zksim::gui {
namespace {

constexpr float kHeading = 24;
constexpr float kSectionGap = 4;
constexpr float kMostServerAir = 10;

struct Role {
  std::string_view key;
  Ink ink;
};

Role role_of(const World& world, ServerId server) {
  if (!world.servers[server].running) return {"stopped", Ink::Fault};
  if (!world.servers[server].serving) return {"looking", Ink::Fault};
  return world.leader == server ? Role{"leader", Ink::Session} : Role{"follower", Ink::Muted};
}

/// In transactions and, if it has been made to lag, in time. Empty if it is up to date.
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
  float air;  // more between them
};

/// Deals the rows that there is room for in turn, so that no long section crowds out the others.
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
  const float air = std::floor(std::min(spare / 3, kMostServerAir));
  const float growth = std::floor((spare - 3 * air) / 2);
  return {rows(0) + growth, rows(1) + growth, rows(2), air};
}

void draw_heading(Box& box, std::string_view text, std::string_view term) {
  explain_term(label(box.take_top(kHeading), text, kMuted), term);
}

void draw_rule(Box& box, float air) {
  const Point start{box.left, box.take_top(kSectionGap + air).bottom - air / 2};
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
                         {wide ? manager : decltype(WatchTable::Names::table){}, client, path, stays});
}

void draw_header(const StageView& stage, ServerId id, Box row) {
  const World& world = stage.view.world();
  row.right += 10;
  stage.menu.draw_button(row.take_right(22).with_height(26), {.kind = Thing::Kind::Server, .server = id},
                         stage.view);
  take_label(row, server_title(stage.view, id), {Face::Title});
  const Role role = role_of(world, id);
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
  const auto [znodes, watches, sessions, air] =
      share({scene.znodes.size(), tables, (scene.sessions.size() + columns - 1) / columns}, room);

  draw_heading(body, "znodes", "znode");
  draw_znodes(stage, server, body.take_top(znodes));
  if (body.height() < kSectionGap + kHeading + watches) return;
  draw_rule(body, air);
  draw_tables(stage, server, body.take_top(kHeading + watches));
  if (body.height() < kSectionGap + kHeading + sessions) return;
  draw_rule(body, air);
  draw_heading(body, tr(stage.view.world().servers.size() > 1 ? "leadersSessions" : "sessions"), "session");
  draw_sessions(stage, server, body.take_top(sessions), columns);
}

void draw_server_tile(const StageView& stage, ServerId server, const Box& box) {
  constexpr float kLine = 17;
  const World& world = stage.view.world();
  const Role role = role_of(world, server);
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
