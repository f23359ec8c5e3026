#pragma once

#include <cstddef>
#include <functional>

// Work on several threads. The web build has none, and leaves this out.
namespace zksim {

/// Calls `work` for 0 to `count` on `jobs` threads (for 0, one a core), and `then` for each in order on this
/// one. `work` must not throw.
void in_parallel(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work,
                 const std::function<void(std::size_t)>& then);

}  // namespace zksim
