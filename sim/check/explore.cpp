#include "sim/check/explore.h"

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

HowOften find_out(const std::shared_ptr<const Scenario>& scenario, ExploreOptions options,
                  OnFailure on_failure) {
  Space space{scenario, options};
  Symmetry symmetry{space.program()};
  Results results{space, symmetry, options};
  run_search(space, symmetry, options, on_failure, results);
  if (space.reduction() == nullptr || !space.referee().saw_large_packet()) return results.answer();
  options.partial_order = false;
  return find_out(scenario, options, on_failure);
}

}  // namespace

Exploration explore(const std::shared_ptr<const Scenario>& scenario, const ExploreOptions& options) {
  return find_out(scenario, options, OnFailure::Stop).exploration;
}

HowOften how_often(const std::shared_ptr<const Scenario>& scenario, const ExploreOptions& options) {
  return find_out(scenario, options, OnFailure::GoOn);
}

}  // namespace zksim
