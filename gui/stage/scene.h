#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "gui/app/view.h"
#include "gui/stage/watch_table.h"

namespace zksim::gui {

struct ZnodeRow {
  PathId path;
  int depth = 0;
  Diff diff = Diff::Untouched;
};

struct ServerScene {
  std::vector<ZnodeRow> znodes;
  std::optional<std::size_t> marked_znode;
  WatchTable watch_table;  // by Manager and PathId, to ConnectionIds
  WatchTable watch2paths;
  std::vector<SessionId> sessions;
};

/// What is worked out once for the moment on show, and only for what comes into view.
class Scene {
 public:
  explicit Scene(const View& view);

  /// The records of the action on show, up to now. What they changed is marked.
  [[nodiscard]] std::span<const Record> recent(const View& view) const {
    return view.records.subspan(first_, view.now + 1 - first_);
  }
  /// The world before that action; null if it is too large to be worth the time.
  [[nodiscard]] const World* before() const { return before_ ? &before_->world : nullptr; }

  [[nodiscard]] const ServerScene& server(const View& view, ServerId server);
  /// A handle's ZKWatchManager: by Table and PathId, to WatcherIds.
  [[nodiscard]] const WatchTable& watchers(const View& view, HandleId handle);

 private:
  std::size_t first_;
  std::optional<State> before_;
  std::map<ServerId, ServerScene> servers_;
  std::map<HandleId, WatchTable> handles_;
};

/// Where in a client an event happens.
enum class ClientPart : std::uint8_t { Application, SendThread, Watchers, EventThread };
[[nodiscard]] std::optional<ClientPart> part_of(const Event& event);

/// Tints whatever the event on show has changed.
void mark_changed(const Box& box, const Event& event);

using EventFilter = std::function<bool(const Event&)>;
/// The latest of the selection's events that passes the filter, or null.
[[nodiscard]] const Event* lit_event(const View& view, const EventFilter& concerns);
/// A bar at the box's left edge, if one of the selection's records concerns it.
void mark_lit(const View& view, const Box& box, const EventFilter& concerns);

}  // namespace zksim::gui
