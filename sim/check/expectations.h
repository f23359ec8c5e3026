#pragma once

#include <string>
#include <vector>

#include "sim/scenario/keys.h"
#include "sim/scenario/outcome.h"

// Comparing what a step expects with how it turned out. OutcomeRecorder supplies the outcomes.
namespace zksim {

/// One key that is not as expected. Both values are JSON on one line.
struct Mismatch {
  OutcomeKey key{};
  std::string expected;
  std::string actual;    // empty if the step had no such result
  bool excerpt = false;  // the values were long, so what they share is left out
};

/// Whether every key of `expected` holds. Unlike `mismatches`, this builds no text.
[[nodiscard]] bool holds(const Outcome& expected, const Outcome& actual);

[[nodiscard]] std::vector<Mismatch> mismatches(const Outcome& expected, const Outcome& actual);

/// Returns `expected`, changed as little as it takes to hold.
[[nodiscard]] Outcome revised(Outcome expected, const Outcome& actual);

/// What to expect of a step that has no expectation yet: its result and the five state keys.
[[nodiscard]] Outcome expectation_from(Outcome actual);

/// Returns the outcome with its callbacks in the order they ran, without any-order groups.
[[nodiscard]] Outcome flattened(Outcome outcome);

}  // namespace zksim
