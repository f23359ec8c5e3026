#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sim/play/history.h"
#include "sim/scenario/lesson.h"

namespace zksim {

/// How far a learner has got with a challenge.
struct Standing {
  std::vector<bool> met;  // beside Challenge::goals
  std::size_t moves = 0;
  std::optional<Step> foul;  // the first move that is not allowed

  [[nodiscard]] bool won() const;
};

/// `scene` is the challenge's own scenario, and `history` a run of it with moves added anywhere.
[[nodiscard]] Standing assess(const Challenge& challenge, const Scenario& scene, const History& history);

/// The allowed moves among those that the sandbox offers at the end of the run.
[[nodiscard]] std::vector<Step> open_moves(const Challenge& challenge, const History& history);

[[nodiscard]] Scenario with_moves(Scenario scene, std::span<const Step> moves);

}  // namespace zksim
