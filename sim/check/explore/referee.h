#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/check/explore/branch.h"
#include "sim/check/explore/survey.h"
#include "sim/check/properties.h"
#include "sim/play/outcomes.h"
#include "sim/play/player.h"

namespace zksim::search {

/// Judges whichever branch it attends to by the scenario's expectations and properties.
class Referee : public Observer {
 public:
  /// How a race has ended.
  struct Ended {
    std::size_t step = 0;
    RaceOutcome outcome;
  };

  Referee(const Program& program, const Survey& survey);

  [[nodiscard]] EventKinds interests() const override;
  void on(const Event& event, const World& world) override;

  /// The events that follow are this branch's.
  void attend(Branch& branch) {
    branch_ = &branch;
    step_ = branch.step();
  }
  /// After each action, with the state that it has led to.
  void look(Branch& branch, const State& state);
  /// The branch goes no further.
  static void end(Branch& branch, const Ending& ending);
  /// Says that nothing can happen, or nothing that would settle the step.
  void end_unsettled(Branch& branch, Counterexample::Kind kind) const;

  /// The latest race to have settled since this was last asked.
  [[nodiscard]] std::optional<Ended> take_ended() { return std::exchange(ended_, std::nullopt); }
  /// The first `sometimes` that no state so far has made true.
  [[nodiscard]] std::optional<Counterexample> never_so() const;
  /// Whether a packet has been too large (P10), which breaks a connection when the reduction counts on it.
  [[nodiscard]] bool saw_large_packet() const { return saw_large_packet_; }
  /// Whether two callbacks that both do something have come in an order that ZooKeeper leaves open.
  [[nodiscard]] bool saw_open_order() const { return saw_open_order_; }
  /// A `sometimes` that another search of the scenario has made true is true.
  void take_over(const Referee& other);

 private:
  using Handler = std::function<void(const Step& step, Outcome outcome)>;

  [[nodiscard]] bool is_worth_keeping(const Event& event) const;
  [[nodiscard]] bool reacts(ClientId client, const Callback& callback) const;
  [[nodiscard]] bool is_open_order(const Handle& handle) const;
  void settle_explored(const World& world);
  void hear_again(OutcomeRecorder::Steps steps, const World& world, const Handler& handler) const;
  void check(const Step& step, const Outcome& actual);
  static void fail(Branch& branch, Counterexample::Kind kind, Place place, std::string message);

  const Program& program_;
  const Survey& survey_;
  Properties properties_;
  OutcomeRecorder timed_;  // hears the steps that are played by the clock
  Branch* branch_ = nullptr;
  std::size_t step_ = 0;  // the top-level one under way
  std::optional<Ended> ended_;
  std::vector<std::size_t> wanted_;  // the `sometimes` that have not been true yet
  bool changed_ = false;             // something that properties read, since the last look
  bool saw_large_packet_ = false;
  bool saw_open_order_ = false;
};

}  // namespace zksim::search
