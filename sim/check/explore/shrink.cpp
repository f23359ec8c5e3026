#include "sim/check/explore/shrink.h"

#include <algorithm>

#include "sim/check/explore/witness.h"

namespace zksim::search {
namespace {

/// The budget for all attempts together, so that a very long run is shrunk coarsely and not for minutes.
constexpr std::size_t kMaxMoves = 1'000'000;

/// Whether moves of two runs mean the same. Ids of connections and handles depend on the run, so are ignored.
bool is_like(const Move& a, const Move& b) {
  const bool by_subject = !a.action.client || a.action.kind == Action::Kind::Choose;
  return a.kind == b.kind && a.action.kind == b.action.kind && a.action.client == b.action.client &&
         (!by_subject || a.action.subject == b.action.subject);
}

const Move* find_like(const std::vector<Move>& moves, Move wanted) {
  const Move* like = nullptr;
  for (const Move& move : moves) {
    if (is_like(move, wanted) && (like == nullptr || move.action == wanted.action)) like = &move;
  }
  if (like != nullptr || wanted.action.kind != Action::Kind::Application) return like;
  wanted.action.kind = Action::Kind::Strand;  // a step that is not queued yet must be started
  return find_like(moves, wanted);
}

class Shrinker {
 public:
  Shrinker(StateSpace& space, Execution& run, Counterexample failure)
      : space_{space},
        execution_{run},
        recording_{run.recording.value_or(Recording{})},
        failure_{std::move(failure)} {}

  Counterexample finish() {
    // No single run proves a livelock, so a shorter run could not be checked for it.
    const std::size_t longest = failure_.kind == Counterexample::Kind::Livelock ? 0 : recording_.moves.size();
    for (std::size_t stretch = longest; stretch > 0; stretch /= 2) {
      while (leave_out_each(stretch)) {
      }
    }
    failure_.run = witness(space_.program(), space_.survey(), recording_);
    return failure_;
  }

 private:
  bool leave_out_each(std::size_t stretch) {
    bool any = false;
    for (std::size_t from = 0; from < recording_.moves.size() && made_ < kMaxMoves;) {
      std::vector<Recording::RecordedMove> fewer = recording_.moves;
      const auto first = fewer.begin() + static_cast<std::ptrdiff_t>(from);
      fewer.erase(first, first + static_cast<std::ptrdiff_t>(std::min(stretch, fewer.size() - from)));
      if (adopt(replay_loosely(fewer))) {
        any = true;
      } else {
        from += stretch;
      }
    }
    return any;
  }

  /// Makes the wanted moves that are possible, then default ones, until the run ends or outgrows the best.
  Execution replay_loosely(const std::vector<Recording::RecordedMove>& wanted) {
    Execution execution = space_.recorded_entry();
    for (std::size_t next = 0; !execution.over && !execution.failure && execution.length <= failure_.actions;
         ++made_) {
      const std::size_t non_faults = space_.list_moves(execution, moves_);
      const Move* move = nullptr;
      while (move == nullptr && next < wanted.size()) move = find_like(moves_, wanted[next++].move);
      if (non_faults == 0) {
        space_.checker().end_unsettled(execution, Counterexample::Kind::Deadlock);
      } else {
        const Move plainest = moves_[moves_[non_faults - 1].settles() ? non_faults - 1 : 0];
        space_.take_only(execution, move != nullptr ? *move : plainest,
                         move != nullptr ? wanted[next - 1].picks : Picks{});
      }
    }
    return execution;
  }

  bool adopt(Execution&& execution) {
    if (!execution.failure || !execution.recording || execution.off_schedule) return false;
    const Counterexample& other = *execution.failure;
    if (other.kind != failure_.kind || other.place.line != failure_.place.line ||
        other.place.column != failure_.place.column ||
        std::pair{other.actions, other.faults} >= std::pair{failure_.actions, failure_.faults})
      return false;
    recording_ = std::move(*execution.recording);
    failure_ = other;
    execution_ = std::move(execution);
    return true;
  }

  StateSpace& space_;
  Execution& execution_;
  Recording recording_;
  Counterexample failure_;
  std::vector<Move> moves_;
  std::size_t made_ = 0;
};

}  // namespace

Counterexample shrunk(StateSpace& space, Execution& run, const Counterexample& failure) {
  return Shrinker{space, run, failure}.finish();
}

}  // namespace zksim::search
