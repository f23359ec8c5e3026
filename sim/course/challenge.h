#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sim/play/history.h"
#include "sim/scenario/lesson.h"

namespace zksim {

/// How far a learner has got with a challenge.
struct ChallengeStatus {
  std::vector<bool> met;  // one for each of Challenge::goals
  std::size_t moves = 0;
  std::optional<Step> forbidden_move;  // the first move that is not allowed

  [[nodiscard]] bool won() const;
};

/// Judges an attempt. `scene` is the challenge's own scenario, and `history` a run of it with moves added
/// anywhere.
[[nodiscard]] ChallengeStatus assess(const Challenge& challenge, const Scenario& scene,
                                     const History& history);

/// The allowed moves among those that the sandbox offers at the end of the run.
[[nodiscard]] std::vector<Step> open_moves(const Challenge& challenge, const History& history);

[[nodiscard]] Scenario with_moves(Scenario scene, std::span<const Step> moves);

}  // namespace zksim
