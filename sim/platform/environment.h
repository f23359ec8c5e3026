#pragma once

#include <cstdlib>
#include <string_view>

namespace zksim {

/// An environment variable; empty if it is not set.
[[nodiscard]] inline std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace zksim
