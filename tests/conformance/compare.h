#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sim/check/expectations.h"
#include "sim/platform/mistake.h"
#include "tests/conformance/real_zookeeper.h"

namespace zksim::conformance {

/// Plays scenarios on real ZooKeeper, and gives a recording for each.
using RealPlayer = std::function<std::vector<Recording>(const std::vector<Scenario>&)>;

/// Real threads and timers make a play go its own way now and then, above all on a busy machine. So a play
/// that differs is followed by this many more, and it is a difference only if none of them agrees with zksim.
inline constexpr std::size_t kReplays = 4;

struct Comparison {
  enum class Kind : std::uint8_t {
    Same,
    SameOnReplay,  // the first play differed or broke down, and a later one agreed
    Different,
    NotPlayed,
  };
  Kind kind = Kind::Same;
  Mistake problem;  // why it was not played, or why its first play broke down

  // Of the first play that differed:
  Scenario recording;
  std::size_t step = 0;
  std::vector<Mismatch> mismatches;  // `expected` is real ZooKeeper's side, `actual` zksim's
  bool plays_vary = false;           // other plays differed in other ways
};

[[nodiscard]] std::vector<Comparison> compare(const std::vector<Scenario>& scenarios, const RealPlayer& real,
                                              std::size_t replays = kReplays);

/// A small scenario that still differs, tried on real ZooKeeper `width` at a time.
[[nodiscard]] Comparison shrink_difference(const Comparison& found, const RealPlayer& real,
                                           std::size_t width);

/// The step and both sides of each mismatch, a line each.
[[nodiscard]] std::string describe_difference(const Comparison& comparison);

}  // namespace zksim::conformance
