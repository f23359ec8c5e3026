#include "tests/conformance/report.h"

#include <fmt/format.h>

#include <ostream>

namespace zksim::conformance {

using Kind = Comparison::Kind;

void Report::add(const Scenario& scenario, const Comparison& comparison) {
  if (comparison.kind == Kind::NotPlayed) return add_refusal(comparison.problem);
  ++counts_[static_cast<std::size_t>(comparison.kind)];
  if (comparison.kind == Kind::Same) return;
  if (comparison.mismatches.empty()) {
    out_ << describe({scenario.source, {}, "the same on a replay. At first: " + comparison.problem.message})
         << '\n';
    return;
  }
  const char* headline =
      comparison.kind == Kind::SameOnReplay ? "the same on a replay, but at first different"
      : comparison.plays_vary               ? "DIFFERENT in every play, though not in one way: timing decides"
                                            : "DIFFERENT in every play";
  out_ << describe({scenario.source, scenario.steps[comparison.step].place, headline}) << '\n'
       << describe_difference(comparison) << std::flush;
}

void Report::add_refusal(const Mistake& reason) {
  ++counts_[static_cast<std::size_t>(Kind::NotPlayed)];
  out_ << describe({reason.source, reason.place, "cannot be played on real ZooKeeper: " + reason.message})
       << '\n';
}

std::string Report::tally() const {
  return fmt::format("{} the same ({} of them only on a replay), {} different, {} not played",
                     count(Kind::Same) + count(Kind::SameOnReplay), count(Kind::SameOnReplay),
                     count(Kind::Different), count(Kind::NotPlayed));
}

Exit Report::status() const {
  if (count(Kind::NotPlayed) > 0) return Exit::BadInput;
  return count(Kind::Different) > 0 ? Exit::Failed : Exit::Holds;
}

}  // namespace zksim::conformance
