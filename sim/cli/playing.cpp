#include "sim/cli/playing.h"
#include <fmt/format.h>
#include "sim/platform/terminal.h"

namespace zksim {

Option Playing::limit_option() {
  const Limits usual;
  return {.name = "--max-actions",
          .target = &max_actions_,
          .help = fmt::format("Stop a run after so many actions (default: {} in one step, {} in all)",
                              usual.unsettled_actions, usual.actions),
          .value = "N",
          .least = 1};
}

Limits Playing::limits() const {
  Limits limits;
  if (max_actions_) limits.actions = limits.unsettled_actions = static_cast<std::uint64_t>(*max_actions_);
  return limits;
}

Exit report_ending(const Scenario& scenario, const Ending& ending) {
  if (ending.kind == Ending::Kind::Finished) return Exit::Holds;
  complain({scenario.source, ending.place, ending.message});
  if (ending.kind == Ending::Kind::BadInput) return Exit::BadInput;
  return ending.kind == Ending::Kind::Limit ? Exit::Limit : Exit::Failed;
}

}  // namespace zksim
