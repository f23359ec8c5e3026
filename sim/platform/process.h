#pragma once

#include <string_view>

// The process's environment and clock.
namespace zksim {

/// An environment variable; empty if it is not set.
[[nodiscard]] std::string_view environment(const char* name);

/// Real time, not the simulated clock's. Only the difference between two readings has a meaning.
[[nodiscard]] double monotonic_seconds();

}  // namespace zksim
