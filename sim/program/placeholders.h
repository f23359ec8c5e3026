#pragma once

#include <optional>

#include "sim/program/program.h"

namespace zksim {

inline constexpr std::string_view kClientPlaceholder = "{client}";
inline constexpr std::string_view kPathPlaceholder = "{path}";

/// What {client}, {i} and {path} stand for. A placeholder without a value stays as it is written.
struct Bindings {
  ClientId client;
  std::int32_t iteration = 0;
  PathId path;
};

[[nodiscard]] bool has_placeholders(std::string_view text);

/// The instruction's call with its placeholders filled, or nothing if that makes its path invalid (P2).
[[nodiscard]] std::optional<Call> bind_call(const Program& program, const Instruction& instruction,
                                            const Bindings& bindings);

/// A step's data, padded as it asks.
[[nodiscard]] TextId padded_data(Pool& pool, std::string_view data, const Step& step);

}  // namespace zksim
