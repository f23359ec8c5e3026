#pragma once

#include <cstdint>
#include <initializer_list>

namespace zksim {

enum class Exit : std::uint8_t { Holds = 0, Failed = 1, BadInput = 2, Limit = 3 };

/// The status for two files together: bad input wins over a failure, and a failure over a limit.
[[nodiscard]] constexpr Exit worse(Exit a, Exit b) {
  for (const Exit status : {Exit::BadInput, Exit::Failed, Exit::Limit}) {
    if (a == status || b == status) return status;
  }
  return Exit::Holds;
}

}  // namespace zksim
