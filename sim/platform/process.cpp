#include "sim/platform/process.h"

#include <chrono>
#include <cstdlib>

namespace zksim {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

double monotonic_seconds() {
  return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

}  // namespace zksim
