#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/scenario/keys.h"

// What may stand where, and why not.
namespace zksim {

enum class Within : std::uint8_t {
  Scenario,
  Repeat,  // and no race
  Race,    // perhaps in a repeat inside it
  Schedule,
  Multi,
  Watcher,
};

/// Each is empty if the op or key is allowed there.
[[nodiscard]] std::string op_objection(Op op, Within within);
[[nodiscard]] std::string key_objection(Op op, StepKey key, Within within);

[[nodiscard]] bool is_required(Op op, StepKey key, Within within);
[[nodiscard]] std::vector<std::string_view> allowed_ops(Within within);
[[nodiscard]] std::vector<std::string_view> allowed_keys(Op op, Within within);

}  // namespace zksim
