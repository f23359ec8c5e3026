#pragma once

#include <optional>
#include <vector>

#include "sim/check/explore/moves.h"
#include "sim/program/conversation.h"

namespace zksim::search {

/// Whether an action is not the client's own affair. Timers are among these: the rules allow none to a client
/// that is spared by faults, but for an abandoned session's.
[[nodiscard]] inline bool is_remote(Action action) {
  return action.kind == Action::Kind::ToServer || action.is_timer();
}

/// The partial-order reduction. An action is safe if nothing can disable it, and it commutes with all that
/// can happen before it. Taking it at once then loses no outcome, so a search need not branch on it.
class Reduction {
 public:
  Reduction(const Program& program, const Survey& survey, const MoveRules& rules)
      : program_{program}, survey_{survey}, rules_{rules} {}

  /// A safe action of the client or, with none, of the servers.
  [[nodiscard]] std::optional<Action> safe_action(const Execution& execution, ClientId client) const;
  /// Whether the client's own actions, which may race with each other, are safe as a set: the step waits for
  /// one of them, and nothing that bears on them can reach the client first. A search may then try those
  /// alone.
  [[nodiscard]] bool can_go_first(const Execution& execution, ClientId client) const;
  /// Whether the client is sure to read the path again before the step ends, so that what it last read is
  /// dead.
  [[nodiscard]] bool will_read_again(const Execution& execution, ClientId client, PathId path) const;
  /// Whether all that is on its way to the client will arrive, and nobody else will touch its connection or
  /// its session.
  [[nodiscard]] bool is_calm(const Execution& execution, ClientId client) const;

 private:
  void list_local(const Execution& execution, ClientId client) const;
  [[nodiscard]] bool awaits_fault(const Execution& execution, ClientId client) const;
  [[nodiscard]] bool is_spared(const Execution& execution, ClientId client) const;
  [[nodiscard]] static bool is_steady(const World& world, ClientId client);
  [[nodiscard]] static bool expects_callback(const Handle& handle);
  [[nodiscard]] bool is_safe_for_calm(const Execution& execution, Action action) const;

  [[nodiscard]] bool is_safe_delivery(const Execution& execution, Action action) const;
  [[nodiscard]] bool is_idle_wake(const Execution& execution, Action action) const;
  [[nodiscard]] bool is_safe_reconnecting(const Execution& execution, Action action) const;
  [[nodiscard]] bool is_safe_connect(const Execution& execution, Action action) const;
  [[nodiscard]] bool is_safe_commit(const Execution& execution, Action action) const;

  [[nodiscard]] bool only_takes_note(const Execution& execution, ClientId client, WatcherId watcher) const;
  [[nodiscard]] Reach reach(const Execution& execution, Action action) const;
  [[nodiscard]] bool may_react(const Execution& execution, ClientId client) const;
  [[nodiscard]] bool is_safe_call(const Execution& execution, ClientId client) const;
  [[nodiscard]] bool can_end_thread(const Execution& execution, Action action) const;
  [[nodiscard]] bool is_idle_callback(const Execution& execution, Action action) const;
  [[nodiscard]] bool is_alone_in_script(const Execution& execution, Action action) const;
  [[nodiscard]] bool is_private_turn(const Execution& execution, Action action) const;
  [[nodiscard]] bool is_safe_callback(const Execution& execution, Action action) const;
  [[nodiscard]] bool is_safe_application(const Execution& execution, Action action) const;
  [[nodiscard]] bool is_safe_start(const Execution& execution, Action action) const;

  [[nodiscard]] static const Handle& handle_of(const World& world, ClientId client) {
    return world.handles[world.clients[client].handle];
  }
  /// Whether an outcome can show in which order the EventThreads of a client's old and new handles ran.
  [[nodiscard]] bool callbacks_can_interleave(const Execution& execution) const {
    return survey_.steps[execution.step()].callbacks && survey_.reconnects;
  }
  [[nodiscard]] const ClientFacts& facts(const Execution& execution, ClientId client) const {
    return survey_.steps[execution.step()].clients[client];
  }

  const Program& program_;
  const Survey& survey_;
  const MoveRules& rules_;
  mutable std::vector<Action> local_;  // what the client in hand can do, but for unsafe remote actions
  mutable Process scratch_;
};

}  // namespace zksim::search
