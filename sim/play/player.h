#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/model/sink.h"
#include "sim/play/agenda.h"
#include "sim/program/state.h"

namespace zksim {

struct Limits {
  std::uint64_t actions = 1'000'000'000;
  std::uint64_t unsettled_actions = 20'000'000;  // in one step
  std::size_t connections = 1'000'000;           // and as many handles, over the whole run
};

/// Why a run is over.
struct Ending {
  enum class Kind : std::uint8_t {
    Finished,
    BadInput,  // exit status 2
    Deadlock,  // a step has not settled, and nothing more can happen; exit status 1
    Limit,     // exit status 3
  };
  Kind kind = Kind::Finished;
  Place place;          // of the step, unless Finished
  std::string message;  // in English; for a step that never settles it names the busiest watcher
};

/// Plays a program by the clock, or by a step's schedule while that lasts. Copy it to take a snapshot.
///
///     Program program{scenario};
///     Sink sink{&my_observer};
///     const Ending ending = Player{program}.play(sink);
class Player {
 public:
  explicit Player(const Program& program, Limits limits = {});

  Ending play(Sink& sink);
  /// Takes one action or entry of a schedule; false if the run is over instead. If given, `taken` becomes
  /// the entries of a schedule that would do the same.
  bool advance(Sink& sink, std::vector<ScheduleEntry>* taken = nullptr);

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const std::optional<Ending>& ending() const { return ending_; }
  [[nodiscard]] std::uint64_t actions() const { return actions_; }
  /// Ends the run at a limit of the caller's own, such as "2,000,000 events".
  void stop_at_limit(const std::string& limit);

 private:
  [[nodiscard]] std::optional<Action> next_action();
  [[nodiscard]] const ScheduleEntry* next_entry() const;
  void obey(const ScheduleEntry& entry, Sink& sink);
  void take(Action action, Sink& sink);
  void file_pending(Sink& sink);
  void check_limits();
  void end(Ending::Kind kind, std::string message);

  const Program* program_;
  Limits limits_;
  State state_;
  Agenda agenda_;
  std::optional<Ending> ending_;
  StepId scheduled_step_;  // the top-level step whose schedule has entries left
  std::size_t next_entry_ = 0;
  std::uint64_t actions_ = 0;
  std::uint64_t settled_at_ = 0;
};

}  // namespace zksim
