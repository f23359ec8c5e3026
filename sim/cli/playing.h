#pragma once

#include <cstdint>
#include <optional>

#include "sim/cli/exit.h"
#include "sim/cli/options.h"
#include "sim/play/player.h"

// What the commands that play a scenario share.
namespace zksim {

class Playing {
 public:
  [[nodiscard]] Option limit_option();
  [[nodiscard]] Limits limits() const;

 private:
  std::optional<std::int64_t> max_actions_;
};

/// Says on standard error why a run did not finish, and gives the status for that.
[[nodiscard]] Exit report_ending(const Scenario& scenario, const Ending& ending);

}  // namespace zksim
