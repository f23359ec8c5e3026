#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace zksim {

/// How many generated scenarios a test tries. ZKSIM_SCENARIOS asks for a longer search.
[[nodiscard]] inline std::uint64_t seeds(std::uint64_t usual) {
  const char* wanted = std::getenv("ZKSIM_SCENARIOS");
  return wanted == nullptr ? usual : std::stoull(wanted);
}

}  // namespace zksim
