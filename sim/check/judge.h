#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/check/expectations.h"
#include "sim/check/guarantees.h"
#include "sim/play/history.h"

namespace zksim {

/// Something that a run was meant to keep to, and did not.
struct Failure {
  enum class Kind : std::uint8_t { Expectation, Guarantee, Property, Deadlock, Livelock, Assertion };
  Kind kind{};
  Place place;
  std::string message;               // one printable line, in English
  std::optional<Mismatch> mismatch;  // of an expectation
  Millis time = 0;
  std::optional<std::size_t> event;  // its index in History::records(), if the run was kept
  std::optional<Guarantee> guarantee;
};

/// The message, and under it the expected beside the actual.
[[nodiscard]] std::string describe(const Failure& failure);

struct Judgement {
  Ending ending;
  std::vector<Failure> failures;  // in the order they showed
  std::size_t unlisted = 0;       // failed expectations beyond those
  std::size_t expectations = 0;   // how many keys were checked
  std::size_t properties = 0;     // those that one run can judge
  std::size_t unjudged = 0;       // the `sometimes` properties
  std::vector<WaitingThread> waiting;
  bool unknown_name = false;  // the ending's bad input is a name that this run does not publish

  [[nodiscard]] bool holds() const { return failures.empty() && ending.kind == Ending::Kind::Finished; }
};

/// Plays the program once, and checks its expectations and properties and ZooKeeper's guarantees.
[[nodiscard]] Judgement verify(const Program& program, Limits limits = {});

/// The same checks on a run that is kept. Make it before the history has played, and play through it.
class Judge {
 public:
  explicit Judge(History& history);
  ~Judge();

  /// As History::play.
  bool play(std::uint64_t actions = UINT64_MAX);
  /// So far: until the run is over, its ending is Finished.
  [[nodiscard]] Judgement judgement() const;

 private:
  class Checks;
  friend Judgement verify(const Program& program, Limits limits);

  History& history_;
  std::unique_ptr<Checks> checks_;
  bool needs_each_state_ = false;
};

}  // namespace zksim
