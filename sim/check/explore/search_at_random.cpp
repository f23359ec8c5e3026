#include <algorithm>
#include <tuple>

#include "sim/check/explore/pace.h"
#include "sim/check/explore/searches.h"

namespace zksim::search {
namespace {

/// Whether two moves of different runs mean the same. Connections and handles are numbered by the past.
bool is_like(const Move& a, const Move& b) {
  const bool by_subject = !a.action.client || a.action.kind == Action::Kind::Choose;
  return a.kind == b.kind && a.action.kind == b.action.kind && a.action.client == b.action.client &&
         (!by_subject || a.action.subject == b.action.subject);
}

class Random {
 public:
  Random(Space& space, const ExploreOptions& options, Results& results)
      : space_{space}, options_{options}, results_{results} {}

  void run(OnFailure on_failure) {
    ExploreProgress& counts = results_.counts;
    while (counts.runs < options_.random_runs && !results_.stopped()) {
      ++counts.runs;
      Walk walk = walk_at_random();
      counts.depth = std::max<std::uint64_t>(counts.depth, walk.branch.length);
      if (!walk.branch.failure) continue;
      if (!std::exchange(shrunk_, true)) shrink(std::move(walk));
      if (on_failure == OnFailure::Stop) return;
    }
    const bool had_a_choice = !space_.entry().over;
    if (had_a_choice) results_.note_limit(limit_of(options_.random_runs, "random runs"), false);
  }

 private:
  struct Walk {
    Branch branch;
    Trail trail;
    std::vector<Move> moves;
  };

  std::uint32_t below(std::uint64_t bound) {
    return jitter(options_.seed, draws_++, static_cast<std::uint32_t>(bound));
  }

  /// Lists the moves that are no faults first, and says how many they are; 0 if the walk ends here.
  std::size_t look_ahead(Walk& walk, std::uint64_t longest) {
    if (walk.branch.over || walk.branch.failure || walk.branch.length >= longest || results_.stopped())
      return 0;
    space_.list_moves(walk.branch, moves_);
    const auto plain =
        std::count_if(moves_.begin(), moves_.end(), [](const Move& move) { return !move.is_fault(); });
    if (plain == 0) space_.referee().end_unsettled(walk.branch, Counterexample::Kind::Deadlock);
    return static_cast<std::size_t>(plain);
  }

  void take(Walk& walk, std::size_t place) {
    walk.trail.push_back(static_cast<std::uint32_t>(place));
    walk.moves.push_back(moves_[place]);
    space_.take(walk.branch, moves_[place]);
    ++results_.counts.transitions;
    results_.note_limit(pace_.check(results_.counts), true);
  }

  // Even chances would hardly ever leave one client far behind, which is where the faults hide. So each run
  // gives each client, and the servers, a speed of its own, and changes one now and then.
  std::size_t pick_by_speed(std::size_t plain) {
    constexpr std::uint32_t kMovesAChange = 16;
    if (below(kMovesAChange) == 0) {
      const std::uint32_t whose = below(speeds_.size());
      speeds_[whose] = random_speed();
    }
    const auto speed = [&](std::size_t place) {
      return speeds_[std::min<std::size_t>(moves_[place].action.client.index, speeds_.size() - 1)];
    };
    std::uint64_t total = 0;
    for (std::size_t place = 0; place < plain; ++place) total += speed(place);
    std::size_t place = 0;
    for (std::uint32_t rest = below(total); rest >= speed(place); ++place) rest -= speed(place);
    return place;
  }

  std::uint32_t random_speed() { return 1U << 3 * below(3); }

  Walk walk_at_random() {
    Walk walk{space_.start()};
    speeds_.resize(space_.program().setup().clients.size() + 1);
    for (std::uint32_t& speed : speeds_) speed = random_speed();
    const auto note = [&] { results_.note(walk.branch, [&] { return walk.trail; }); };
    while (const std::size_t plain = look_ahead(walk, options_.max_depth)) {
      const bool strikes = plain < moves_.size() && below(usual_moves_) < options_.faults;
      take(walk, strikes ? plain + below(moves_.size() - plain) : pick_by_speed(plain));
      note();
    }
    note();
    usual_moves_ = std::max<std::size_t>(walk.moves.size(), options_.faults + 1);
    if (walk.branch.length >= options_.max_depth)
      results_.note_limit(limit_of(options_.max_depth, "actions in one run"), false);
    return walk;
  }

  /// Makes those of the moves that can be made, and then the plainest, for as long as it might still be
  /// better.
  Walk imitate(const std::vector<Move>& wanted, std::uint64_t longest) {
    Walk walk{space_.start()};
    for (const Move& move : wanted) {
      if (look_ahead(walk, longest) == 0) break;
      const auto like =
          std::find_if(moves_.begin(), moves_.end(), [&](const Move& other) { return is_like(move, other); });
      if (like != moves_.end()) take(walk, static_cast<std::size_t>(like - moves_.begin()));
    }
    while (const std::size_t plain = look_ahead(walk, longest))
      take(walk, moves_[plain - 1].settles() ? plain - 1 : 0);
    std::ignore = space_.referee().take_ended();
    return walk;
  }

  // Leaves out ever smaller stretches of moves, while the run still fails in the same way.
  void shrink(Walk best) {
    const auto cost = [](const Walk& walk) {
      return std::pair{walk.branch.failure->actions, walk.branch.failure->faults};
    };
    const auto how = [](const Walk& walk) {
      return std::pair{walk.branch.failure->kind, walk.branch.failure->place.line};
    };
    for (std::size_t stretch = best.moves.size(); stretch > 0; stretch /= 2) {
      for (std::size_t from = 0; from < best.moves.size();) {
        std::vector<Move> fewer = best.moves;
        const auto first = fewer.begin() + static_cast<std::ptrdiff_t>(from);
        fewer.erase(first, first + static_cast<std::ptrdiff_t>(std::min(stretch, fewer.size() - from)));
        Walk walk = imitate(fewer, best.branch.length + 1);
        if (walk.branch.failure && how(walk) == how(best) && cost(walk) < cost(best)) {
          best = std::move(walk);
        } else {
          from += stretch;
        }
      }
    }
    results_.note(best.branch, [&] { return best.trail; });
  }

  Space& space_;
  const ExploreOptions& options_;
  Results& results_;
  Pace pace_{options_};
  std::uint64_t draws_ = 0;
  std::vector<std::uint32_t> speeds_;
  std::size_t usual_moves_ = 16;  // in a run, so that faults are spread over the whole of one
  std::vector<Move> moves_;
  bool shrunk_ = false;
};

}  // namespace

void search_at_random(Space& space, const ExploreOptions& options, OnFailure on_failure, Results& results) {
  Random{space, options, results}.run(on_failure);
}

}  // namespace zksim::search
