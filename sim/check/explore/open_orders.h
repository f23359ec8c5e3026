#pragma once

#include "sim/check/explore/picker.h"
#include "sim/check/explore/reduction.h"

namespace zksim::search {

/// Says which members of an open order anything could tell apart, so that a search varies only those.
class OrderLabels {
 public:
  /// `state` is the execution's, or while steps are played by the clock the player's.
  OrderLabels(const Program& program, const Survey& survey, const Reduction& reduction,
              const Execution& execution, const State& state, bool in_race)
      : program_{program},
        survey_{survey},
        reduction_{reduction},
        execution_{execution},
        state_{state},
        in_race_{in_race} {}

  [[nodiscard]] Labels of(const OpenOrder& order) const;

 private:
  [[nodiscard]] bool reacts(ClientId client, WatcherId watcher, EventType type, KeeperState state = {}) const;
  [[nodiscard]] bool is_order_observed(ClientId client) const;
  [[nodiscard]] bool may_lose_some(ClientId client) const;
  [[nodiscard]] bool cares(ClientId client, PathId path, EventType type) const;
  [[nodiscard]] Labels of_watchers(const OpenOrder& order) const;
  [[nodiscard]] Labels of_ephemerals(const OpenOrder& order) const;
  [[nodiscard]] bool anyone_may_come_to_care() const;

  const Program& program_;
  const Survey& survey_;
  const Reduction& reduction_;
  const Execution& execution_;
  const State& state_;
  bool in_race_;
};

}  // namespace zksim::search
