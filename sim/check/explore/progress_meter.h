#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/check/explore.h"
#include "sim/platform/process.h"
#include "sim/play/player.h"

namespace zksim::search {

/// "stopped at the limit of 5,000,000 states"
[[nodiscard]] std::string limit_of(std::uint64_t amount, std::string_view unit);

/// Reports a search's progress, and says when it has been cancelled or has run out of time.
class ProgressMeter {
 public:
  explicit ProgressMeter(const ExploreOptions& options) : options_{options} {}

  /// Returns the reason to stop, or "". It is cheap enough to call on every move.
  [[nodiscard]] std::string check(const ExploreProgress& counts);

 private:
  const ExploreOptions& options_;
  double began_ = monotonic_seconds();
  double told_ = began_;
  std::uint32_t calls_ = 0;
};

}  // namespace zksim::search
