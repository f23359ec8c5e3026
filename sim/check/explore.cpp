#include "sim/check/explore.h"

#include <algorithm>
#include <chrono>

#include "sim/check/explore/pace.h"
#include "sim/check/explore/searches.h"

namespace zksim {
namespace {

using namespace search;

void run_search(Space& space, Symmetry& symmetry, const ExploreOptions& options, OnFailure on_failure,
                Results& results) {
  const bool has_choice = !space.entry().over && !space.entry().failure;
  if (has_choice && space.program().setup().clients.size() > kMaxExploredClients) {
    return results.note_limit(limit_of(kMaxExploredClients, "clients"), true);
  }
  if (options.random_runs > 0) return search_at_random(space, options, on_failure, results);
  Keys keys{space.program(), space.survey(), symmetry, space.reduction()};
  if (options.symmetry && has_choice) {
    symmetry.find_classes(space.survey(), [&](const Renaming& renaming) {
      return keys.is_unchanged_by(space.entry(), renaming);
    });
  }
  search_all(space, keys, options, on_failure, results);
}

bool has_schedule(const Scenario& scenario) {
  return std::any_of(scenario.steps.begin(), scenario.steps.end(),
                     [](const Step& step) { return !step.schedule.empty(); });
}

std::shared_ptr<const Scenario> in_other_order(const Scenario& scenario) {
  auto other = std::make_shared<Scenario>(scenario);
  other->any_order = scenario.any_order == AnyOrder::Ascending ? AnyOrder::Descending : AnyOrder::Ascending;
  return other;
}

/// `first` has searched the other order, if this is the second search.
HowOften find_out(const std::shared_ptr<const Scenario>& scenario, ExploreOptions options,
                  OnFailure on_failure, const Referee* first = nullptr) {
  const auto began = std::chrono::steady_clock::now();
  Space space{scenario, options};
  Symmetry symmetry{space.program()};
  Results results{space, symmetry, options};
  Referee& referee = space.referee();
  if (first != nullptr) referee.take_over(*first);
  run_search(space, symmetry, options, on_failure, results);
  if (options.max_seconds > 0) {
    const auto spent =
        std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - began);
    options.max_seconds -= std::min(options.max_seconds - 1, static_cast<std::uint64_t>(spent.count()));
  }
  if (space.reduction() != nullptr && referee.saw_large_packet()) {
    options.partial_order = false;
    return find_out(scenario, options, on_failure, first);
  }
  HowOften answer = results.answer();
  const bool settled = !answer.exploration.limit.empty() || (answer.fails && on_failure == OnFailure::Stop);
  // A schedule is written for one order.
  if (first == nullptr && !settled && referee.saw_open_order() && !has_schedule(*scenario))
    merge(answer, find_out(in_other_order(*scenario), options, on_failure, &referee), options.max_outcomes);
  return answer;
}

}  // namespace

Exploration explore(const std::shared_ptr<const Scenario>& scenario, const ExploreOptions& options) {
  return find_out(scenario, options, OnFailure::Stop).exploration;
}

HowOften how_often(const std::shared_ptr<const Scenario>& scenario, const ExploreOptions& options) {
  return find_out(scenario, options, OnFailure::GoOn);
}

}  // namespace zksim
