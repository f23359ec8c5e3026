#include "sim/check/explore/progress_meter.h"

#include <fmt/format.h>

namespace zksim::search {

std::string limit_of(std::uint64_t amount, std::string_view unit) {
  return fmt::format("stopped at the limit of {} {}", fmt::group_digits(amount), unit);
}

std::string ProgressMeter::check(const ExploreProgress& counts) {
  constexpr double kSecondsPerReport = 0.1;
  constexpr std::uint32_t kCallsPerClockRead = 16;
  if (options_.cancel != nullptr && *options_.cancel) return kInterrupted;
  if (calls_++ % kCallsPerClockRead != 0) return {};
  const double now = monotonic_seconds();
  if (options_.progress && now - told_ >= kSecondsPerReport) {
    told_ = now;
    options_.progress(counts);
  }
  const auto seconds = static_cast<std::uint64_t>(now - began_);
  if (options_.max_seconds == 0 || seconds < options_.max_seconds) return {};
  return limit_of(options_.max_seconds, options_.max_seconds == 1 ? "second" : "seconds");
}

}  // namespace zksim::search
