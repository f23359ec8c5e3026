#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "sim/check/explore/graph.h"
#include "sim/check/explore/progress_meter.h"
#include "sim/check/explore/searches.h"

namespace zksim::search {
namespace {

constexpr std::size_t kMaxBytes = 2'000'000'000;
/// For the worlds of states that wait their turn. Beyond that, a state is rebuilt by playing its trail.
constexpr std::size_t kWaitingBytes = 200'000'000;

/// Dijkstra's search, as a move brings any number of safe actions with it.
class Exhaustive {
 public:
  Exhaustive(Space& space, StateTable& states, const ExploreOptions& options, OnFailure on_failure,
             Results& results)
      : space_{space}, states_{states}, options_{options}, on_failure_{on_failure}, results_{results} {}

  void run() {
    each_way([&](const Picks& picks) {
      next_ = std::make_unique<Execution>(space_.start(picks));
      arrive({.transition = {.picks = space_.number_picks()}, .length = next_->length});
    });
    while (!waiting_.empty() && !results_.stopped() && !has_shortest_failure()) leave(take_nearest());
    if (results_.failing() || results_.stopped()) return;
    if (const std::optional<std::uint32_t> trap = graph_.nearest_trap()) go_round(graph_.trail(*trap));
  }

 private:
  struct Waiting {
    std::uint32_t state = 0;
    std::uint32_t length = 0;
    std::unique_ptr<Execution> execution;
    std::size_t bytes = 0;
  };

  struct Tried {
    bool publishes = false;
    bool leads_on = false;
  };

  [[nodiscard]] bool has_shortest_failure() const {
    const std::optional<Results::Run>& failing = results_.failing();
    return on_failure_ == OnFailure::Stop && failing && waiting_.begin()->first >= failing->length;
  }

  /// Makes a move once for each combination of the choices that it meets.
  template <class MakeMove>
  void each_way(MakeMove make_move) {
    Picks picks;
    std::uint64_t ways = 0;
    do {
      make_move(picks);
      check_limits();
      if (++ways > options_.max_states) results_.note_limit(limit_of(options_.max_states, "states"), true);
    } while (space_.picker().next(picks) && !results_.stopped() && !(ways > kMaxOrders && has_failed()));
  }

  [[nodiscard]] bool has_failed() const { return on_failure_ == OnFailure::Stop && results_.failing(); }

  Waiting take_nearest() {
    std::deque<Waiting>& nearest = waiting_.begin()->second;
    Waiting first = std::move(nearest.front());
    nearest.pop_front();
    if (nearest.empty()) waiting_.erase(waiting_.begin());
    waiting_bytes_ -= first.bytes;
    --results_.counts.waiting;
    return first;
  }

  void leave(Waiting here) {
    if (here.length != graph_.length(here.state)) return;  // it has been left by a shorter way
    if (here.length > options_.max_depth)
      return results_.note_limit(limit_of(options_.max_depth, "actions in one run"), false);
    const bool had_world = here.execution != nullptr;
    if (!had_world)
      here.execution = std::make_unique<Execution>(follow(space_, graph_.trail(here.state), false));
    results_.counts.depth = here.length;
    graph_.leave(here.state);
    const std::size_t plain = space_.list_moves(*here.execution, moves_);
    tried_.assign(moves_.size(), false);
    if (!try_one_client(here)) {
      for (std::uint32_t move = 0; move < moves_.size() && !results_.stopped(); ++move) {
        if (!tried_[move]) try_move(here, move);
      }
    }
    if (plain == 0) {
      space_.referee().end_unsettled(*here.execution, Counterexample::Kind::Deadlock);
      results_.note(*here.execution, [&] { return graph_.trail(here.state); });
    }
    if (had_world) spare_.push_back(std::move(here.execution));
  }

  /// Whether one client's own actions were all that needed trying. They are not if one publishes, nor if all
  /// lead to states that have been left: a loop of one client would then keep the others from ever going on.
  bool try_one_client(const Waiting& here) {
    const Reduction* reduction = space_.reduction();
    if (reduction == nullptr || moves_.empty() || moves_.front().kind == Move::Kind::ChooseTarget)
      return false;
    for (const ClientId client : here.execution->state.world.clients.ids()) {
      const auto is_own = [&](const Move& move) {
        return move.kind == Move::Kind::Action && move.action.client == client && !is_remote(move.action);
      };
      if (std::none_of(moves_.begin(), moves_.end(), is_own) ||
          !reduction->can_go_first(*here.execution, client))
        continue;
      Tried all;
      for (std::uint32_t move = 0; move < moves_.size(); ++move) {
        if (!is_own(moves_[move])) continue;
        const Tried one = try_move(here, move);
        all = {all.publishes || one.publishes, all.leads_on || one.leads_on};
      }
      if (all.leads_on && !all.publishes) return true;
    }
    return false;
  }

  Tried try_move(const Waiting& here, std::uint32_t place) {
    tried_[place] = true;
    const Move& move = moves_[place];
    Tried tried;
    each_way([&](const Picks& picks) {
      copy_to_next(*here.execution);
      space_.take(*next_, move, picks);
      ++results_.counts.transitions;
      tried.publishes |= next_->state.publications != here.execution->state.publications;
      const std::optional<std::uint32_t> there =
          arrive({.from = here.state, .transition = {place, space_.number_picks()}, .length = next_->length});
      if (!move.is_fault() && (!there || move.settles() || move.kind == Move::Kind::PlayOn))
        graph_.way_out(here.state);
      if (!move.is_fault() && there) graph_.link(here.state, *there);
      tried.leads_on |= !there || !graph_.was_left(*there);
    });
    return tried;
  }

  // Assigning to a used execution saves most of the allocations that a copy takes.
  void copy_to_next(const Execution& execution) {
    if (!next_ && spare_.empty()) {
      next_ = std::make_unique<Execution>(execution);
      return;
    }
    if (!next_) {
      next_ = std::move(spare_.back());
      spare_.pop_back();
    }
    *next_ = execution;
  }

  /// The state that `next_` is in, unless its run ends there.
  std::optional<std::uint32_t> arrive(Graph::Way way) {
    results_.note(*next_, [&] { return graph_.trail(way); });
    if (next_->over || (next_->failure && on_failure_ == OnFailure::Stop)) return std::nullopt;
    const std::uint32_t state = states_.number(*next_);
    if (!graph_.reach(state, way)) return state;
    Waiting waiting{.state = state, .length = way.length};
    if (waiting_bytes_ < kWaitingBytes) {
      waiting.bytes = sizeof(Execution) + next_->state.world.bytes() + next_->heard.size() * sizeof(Event);
      if (next_->player) waiting.bytes += sizeof(Player) + next_->state.world.bytes();
      waiting.execution = std::move(next_);
      waiting_bytes_ += waiting.bytes;
    }
    waiting_[way.length].push_back(std::move(waiting));
    ++results_.counts.waiting;
    results_.counts.states = graph_.size();
    return state;
  }

  void check_limits() {
    results_.note_limit(progress_.check(results_.counts), true);
    if (graph_.size() > options_.max_states)
      results_.note_limit(limit_of(options_.max_states, "states"), true);
    if (states_.bytes() + graph_.bytes() + space_.program().pool().bytes() > kMaxBytes) {
      results_.note_limit(limit_of(kMaxBytes / 1'000'000, "MB of states"), true);
    }
  }

  // Takes turns among the moves until a state comes again, so that the run shows what goes round.
  void go_round(Trail trail) {
    Execution execution = follow(space_, trail, false);
    for (std::set<std::uint32_t> met; met.insert(states_.number(execution)).second;) {
      trail.push_back(
          {static_cast<std::uint32_t>((trail.size() - 1) % space_.list_moves(execution, moves_))});
      space_.take(execution, moves_[trail.back().move], {});
    }
    space_.referee().end_unsettled(execution, Counterexample::Kind::Livelock);
    results_.note(execution, [&] { return trail; });
  }

  Space& space_;
  StateTable& states_;
  const ExploreOptions& options_;
  OnFailure on_failure_;
  Results& results_;
  ProgressMeter progress_{options_};
  Graph graph_;
  std::map<std::uint32_t, std::deque<Waiting>> waiting_;  // by length
  std::size_t waiting_bytes_ = 0;
  std::unique_ptr<Execution> next_;
  std::vector<std::unique_ptr<Execution>> spare_;
  std::vector<Move> moves_;
  std::vector<bool> tried_;
};

}  // namespace

void search_all(Space& space, StateTable& states, const ExploreOptions& options, OnFailure on_failure,
                Results& results) {
  Exhaustive{space, states, options, on_failure, results}.run();
}

}  // namespace zksim::search
