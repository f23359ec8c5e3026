#include "gui/stage/cards.h"

#include "gui/draw/ui.h"
#include "gui/draw/widgets.h"
#include "sim/explain/captions/labels.h"

namespace zksim::gui {

const Handle* handle_of(const World& world, ClientId client) {
  return world.clients[client].handle ? &world.handles[world.clients[client].handle] : nullptr;
}

bool is_connected(const World& world, ClientId client) {
  const Handle* handle = handle_of(world, client);
  return handle != nullptr && handle->phase == SendPhase::Connected && !world.clients[client].killed;
}

void draw_card(const Box& box, Highlight highlight) {
  fill(box, Ink::Card, kRadius);
  outline(box, highlight == Highlight::Lit ? Colour{Ink::Text, 0.7F} : Colour{Ink::Rule}, kRadius);
}

void dim_card(const Box& box, Highlight highlight) {
  if (highlight == Highlight::Dimmed) fill(box, {Ink::Panel, 0.55F}, kRadius);
}

std::string server_title(const View& view, ServerId server) {
  return view.world().servers.size() == 1 ? tr("server") : server_name(server);
}

std::string thing_name(const View& view, const Thing& thing) {
  if (thing.kind == Thing::Kind::Znode) return path_label(view.pool()[thing.path]);
  if (thing.kind == Thing::Kind::Server) return server_title(view, thing.server);
  std::string client = name_label(view.program.name(thing.client));
  if (thing.kind == Thing::Kind::Client) return client;
  if (thing.kind == Thing::Kind::Session) return tr("sessionOf", {{"client", client}});
  return tr(thing.kind == Thing::Kind::Link ? "linkOf" : "packetOf", {{"client", client}});
}

std::string callback_name(const View& view, const Callback& callback) {
  return callback_label({.path = callback.path,
                         .watcher = callback.watcher,
                         .op = callback.op,
                         .code = callback.result().code,
                         .type = callback.type,
                         .state = callback.state},
                        view.pool());
}

}  // namespace zksim::gui
