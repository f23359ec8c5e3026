#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace zksim {

enum class Exit : std::uint8_t { Holds = 0, Failed = 1, BadInput = 2, Limit = 3 };

inline constexpr std::string_view kOutOfMemory = "stopped at the limit of this process's memory";

/// The status for two files together: bad input wins over a failure, and a failure over a limit.
[[nodiscard]] constexpr Exit worse(Exit a, Exit b) {
  for (const Exit status : {Exit::BadInput, Exit::Failed, Exit::Limit}) {
    if (a == status || b == status) return status;
  }
  return Exit::Holds;
}

}  // namespace zksim
