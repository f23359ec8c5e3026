#pragma once

#include <array>
#include <cstddef>
#include <iosfwd>
#include <string>

#include "sim/cli/exit.h"
#include "tests/conformance/compare.h"

namespace zksim::conformance {

/// Prints what became of each scenario, and keeps the tally.
class Report {
 public:
  explicit Report(std::ostream& out) : out_{out} {}

  /// Says nothing of a scenario that was the same at once.
  void add(const Scenario& scenario, const Comparison& comparison);
  void add_refusal(const Mistake& reason);

  [[nodiscard]] std::size_t count(Comparison::Kind kind) const {
    return counts_[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] std::string tally() const;
  [[nodiscard]] Exit status() const;

 private:
  std::ostream& out_;
  std::array<std::size_t, 4> counts_{};
};

}  // namespace zksim::conformance
