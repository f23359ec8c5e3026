#include <fmt/format.h>

#include "gui/draw/widgets.h"
#include "gui/stage/cards.h"
#include "gui/stage/names.h"
#include "sim/explain/belief.h"
#include "sim/explain/captions/labels.h"

namespace zksim::gui {
namespace {

struct Status {
  std::string_view word;  // ZooKeeper.States, where it has one
  Ink ink;
};

Status status_of(const World& world, ClientId client) {
  const Handle* handle = handle_of(world, client);
  if (world.clients[client].killed) return {"DEAD", Ink::Fault};
  if (world.clients[client].paused) return {"PAUSED", Ink::Fault};
  if (handle != nullptr && !handle->alive) {
    return handle->closing ? Status{"CLOSED", Ink::Muted} : Status{"EXPIRED", Ink::Fault};
  }
  return is_connected(world, client) ? Status{"CONNECTED", Ink::Session} : Status{"CONNECTING", Ink::Fault};
}

/// The read most worth showing: one that is stale, or of the path in question.
PathId telling_read(const View& view, ClientId client) {
  constexpr int kMostLookedAt = 64;
  PathId best;
  int looked_at = 0;
  for (const auto& [path, data] : view.world().clients[client].last_read) {
    if (is_stale(view.program, view.world(), client, path)) return path;
    if (!best || path == view.record().event.path) best = path;
    if (++looked_at == kMostLookedAt) break;
  }
  return best;
}

void draw_last_read(const View& view, ClientId client, Box row) {
  constexpr float kLeastWidth = 70;
  const PathId path = telling_read(view, client);
  if (!path || row.width() < kLeastWidth) return;
  const bool stale = is_stale(view.program, view.world(), client, path);
  const std::string value = data_label(view.pool()[*view.world().clients[client].last_read.find(path)]);
  const std::string read = fmt::format("{} = {}", path_label(view.pool()[path]), value);
  const std::string_view key = stale ? "staleRead" : "lastRead";
  std::string text = tr(key, {{"read", read}});
  if (width_of(text, Face::Small) > row.width()) text = tr(key, {{"read", value}});
  const Box written = label(row, text, {Face::Small, stale ? Ink::Remove : Ink::Muted, Align::Right});
  tooltip(written.with_height(24), tr(std::string{key} + ".tip", {{"read", read}}));
}

std::size_t watches_at_servers(const World& world, ClientId client) {
  std::size_t count = 0;
  for (const ConnectionId connection : world.clients[client].connections) {
    for (const WatchManager& manager : world.servers[world.connections[connection].server].managers) {
      count += manager.watch2paths(connection).size();
    }
  }
  return count;
}

void draw_summary(const View& view, ClientId client, const Box& row) {
  const World& world = view.world();
  const Thread& application = world.clients[client].application;
  const Handle* handle = handle_of(world, client);
  const std::size_t watches = handle != nullptr && handle->alive ? handle->watches.size() : 0;
  if (world.clients[client].killed) {
    label(row, tr("processDead"), kMuted);
  } else if (handle != nullptr && handle->event_thread.busy) {
    label(row, callback_name(view, handle->event_thread.running), {Face::MonoSmall, Ink::CallBack});
  } else if (application.state == Thread::State::Blocked) {
    label(row, tr("waitsIn", {{"call", call_label(application.call, view.pool())}}), kMonoMuted);
  } else if (watches > 0 && !is_connected(world, client) && watches_at_servers(world, client) == 0) {
    label(row, tr("holdsAlone", {{"n", watches}}), kMuted);
  } else {
    label(row, watches > 0 ? tr("holds", {{"n", watches}}) : tr("idle"), kMuted);
  }
}

struct Counts {
  std::size_t connected = 0;
  std::size_t watches = 0;
  std::size_t calls = 0;
  std::size_t callbacks = 0;
};

Counts count(const World& world, ClientRange clients) {
  Counts counts;
  for (ClientId client = clients.first; client.index < clients.first.index + clients.count; ++client.index) {
    const Handle* handle = handle_of(world, client);
    if (handle == nullptr) continue;
    counts.connected += is_connected(world, client) ? 1 : 0;
    counts.watches += handle->alive ? handle->watches.size() : 0;
    counts.calls += handle->packets.all().size();
    counts.callbacks += handle->event_thread.waiting_events.size() + (handle->event_thread.busy ? 1 : 0);
  }
  return counts;
}

}  // namespace

const Handle* handle_of(const World& world, ClientId client) {
  return world.clients[client].handle ? &world.handles[world.clients[client].handle] : nullptr;
}

bool is_connected(const World& world, ClientId client) {
  const Handle* handle = handle_of(world, client);
  return handle != nullptr && handle->phase == SendPhase::Connected && !world.clients[client].killed;
}

void draw_card(const Box& box, Glow glow) {
  fill(box, Ink::Card, kRadius);
  outline(box, glow == Glow::Lit ? Colour{Ink::Text, 0.7F} : Colour{Ink::Rule}, kRadius);
}

void dim_card(const Box& box, Glow glow) {
  if (glow == Glow::Dimmed) fill(box, {Ink::Panel, 0.55F}, kRadius);
}

void draw_client(const StageView& stage, ClientId client, const Box& box) {
  const View& view = stage.view;
  const Thing thing{.kind = Thing::Kind::Client, .client = client};
  if (right_clicked(box)) stage.menu.open(thing);
  Box body = box.inset(kCardPadding, 0);
  Box header = body.take_top(kCardHeader);
  header.right += 10;
  stage.menu.draw_button(header.take_right(22).with_height(26), thing, view);
  const Status status = status_of(view.world(), client);
  Box name = header;
  name.take_right(chip_width(status.word) + 12);
  header.left = label(name, view.program.name(client), {Face::Title}).right + 10;
  explain_term(take_chip(header, status.word, status.ink), status.word);
  draw_last_read(view, client, header.inset(2, 0));
  if (box.height() > kCompactCard + 1) return draw_client_parts(stage, client, body);
  draw_summary(view, client, body.take_top(15));
}

void draw_group(const StageView& stage, ClientRange clients, const Box& box, bool unfolded) {
  const View& view = stage.view;
  const Counts counts = count(view.world(), clients);
  Box body = box.inset(kCardPadding, 0);
  Box header = body.take_top(kCardHeader);
  arrowhead(header.take_right(16).take_right(10).centre(), 9, unfolded ? Towards::Down : Towards::Right,
            Ink::Muted);
  take_label(header, tr(unfolded ? "fold" : "unfold"), {Face::Small, Ink::Muted, Align::Right});
  const std::string size = fmt::format("× {}", clients.count);
  Box name = header;
  name.take_right(chip_width(size) + 12);
  const std::uint32_t group = view.program.setup().clients[clients.first].group;
  header.left = label(name, view.scenario().clients[group].name, {Face::Title}).right + 10;
  take_chip(header, size, Ink::Text, Look::Faint);

  const auto cell = [&](Box& row, std::string_view key, std::size_t n, Ink ink) {
    label(row.take_left(body.width() / 2), tr(key, {{"n", n}}), {Face::Small, n > 0 ? ink : Ink::Muted});
  };
  Box first = body.take_top(17);
  cell(first, "group.connected", counts.connected,
       counts.connected == clients.count ? Ink::Session : Ink::Fault);
  cell(first, "group.watches", counts.watches, Ink::Register);
  Box second = body.take_top(18);
  cell(second, "group.calls", counts.calls, Ink::Text);
  cell(second, "group.callbacks", counts.callbacks, Ink::CallBack);
}

}  // namespace zksim::gui
