#include "gui/stage/names.h"

#include "gui/draw/ui.h"
#include "sim/explain/captions/labels.h"

namespace zksim::gui {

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
