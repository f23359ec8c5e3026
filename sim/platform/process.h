#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

// The process's environment, clock and threads.
namespace zksim {

/// An environment variable; empty if it is not set.
[[nodiscard]] std::string_view environment(const char* name);

/// Real time, not the simulated clock's. Only the difference between two readings has a meaning.
[[nodiscard]] double monotonic_seconds();

/// Calls `work` for 0 to `count` on `jobs` threads (for 0, one a core), and `then` for each in order on this
/// one. `work` must not throw.
void in_parallel(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work,
                 const std::function<void(std::size_t)>& then);

}  // namespace zksim
