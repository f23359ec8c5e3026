#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/outcome.h"
#include "sim/scenario/scenario.h"

namespace zksim {

/// Tidy JSON, one step a line, that reads back the same. A script is written inline, so it stands alone.
[[nodiscard]] std::string scenario_json(const Scenario& scenario);

/// One step on one line, with all that is inside it.
[[nodiscard]] std::string step_json(const Step& step);

/// The keys that are present, on one line.
[[nodiscard]] std::string outcome_json(const Outcome& outcome);

struct JsonMember {
  std::string key;
  std::string json;
};

/// The same, key by key.
[[nodiscard]] std::vector<JsonMember> outcome_members(const Outcome& outcome);

/// The text in quotes, as JSON that is also safe for a terminal.
[[nodiscard]] std::string json_string(std::string_view text);

}  // namespace zksim
