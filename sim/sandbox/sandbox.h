#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "sim/play/history.h"
#include "sim/sandbox/saving.h"
#include "sim/scenario/scenario.h"

namespace zksim {

/// One server, the named clients, and no steps.
[[nodiscard]] Scenario empty_world(const Names& clients = {"alice", "bob"});

/// One future.
struct Branch {
  std::optional<std::size_t> parent;  // the branch that it left; none for the first
  std::shared_ptr<const Step> cause;  // what the user did to make it
  Millis forked_at = 0;
};

/// Whether acting in the past makes a branch, or changes the current one.
enum class OldFuture : std::uint8_t { Stays, Goes };

/// A scenario that the user changes by acting on its run. Each branch is a scenario of its own, so whatever
/// is on show can be saved. Functions that are given something unusable throw BadInput and change nothing.
class Sandbox {
 public:
  /// Is shown each new History before it plays, to add observers.
  using Opener = std::function<void(History&)>;

  /// Plays a history in place of History::play, for an owner who checks each action.
  using Driver = std::function<bool(History&, std::uint64_t actions)>;

  explicit Sandbox(Scenario scenario, Opener opener = {}, Driver driver = &History::play, Limits limits = {});

  /// Those of the current branch. Whoever wants records plays the history, at once or a slice at a time.
  /// The scenario may grow in place, so another thread needs a copy (`scenario_of`).
  [[nodiscard]] const Scenario& scenario() const;
  [[nodiscard]] const std::shared_ptr<History>& history() const { return history_; }
  /// As History::play.
  bool play(std::uint64_t actions = UINT64_MAX) { return driver_(*history_, actions); }
  /// Goes up with each change. The history has then been replaced, or has more to play.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  /// Does `step` just after the action of `record`, and returns the place of the first new record; those
  /// before it stay as they were, but for the OrderForced that a new schedule adds. Before the end of the run
  /// this makes a branch, in which the scenario's later steps still follow.
  std::size_t act(std::size_t record, Step step, OldFuture old_future = OldFuture::Stays);
  /// The same at the end of the run, which it first plays to. Earlier steps are not played again.
  std::size_t append(Step step);
  /// Every client connects before the first step, so the whole run is played again with the new one.
  void add_client(ClientSpec client);
  void add_clients(const Names& names);
  /// Likewise for other settings, such as the release or the number of servers.
  void change(const std::function<void(Scenario&)>& edit);

  /// Makes a branch of another run of the scenario, such as one that the explorer has found. It has no cause.
  void fork(Scenario run);

  [[nodiscard]] std::size_t branches() const { return lines_.size(); }
  [[nodiscard]] const Branch& branch(std::size_t place) const { return lines_[place].branch; }
  [[nodiscard]] std::size_t current() const { return current_; }
  void switch_to(std::size_t place);
  /// A copy of any branch's scenario.
  [[nodiscard]] Scenario scenario_of(std::size_t place) const;

  [[nodiscard]] bool can_undo() const { return done_ > 0; }
  [[nodiscard]] bool can_redo() const { return done_ < edits_.size(); }
  void undo();
  void redo();

  /// Whether closing would lose something: in one branch, or in any.
  [[nodiscard]] bool is_unsaved(std::size_t place) const;
  [[nodiscard]] bool has_unsaved_work() const;
  /// Tells it of the text that its scenario was read from, which saving then keeps.
  void set_original(std::shared_ptr<Original> original) { original_ = std::move(original); }
  /// What saving the current branch over the original would not keep. Nothing for any other path.
  [[nodiscard]] std::vector<Loss> losses(const std::string& path) const;
  /// Writes the current branch, with what happened filled in for each step that has no `expect`.
  void save(const std::string& path);

 private:
  /// The first `steps` steps of a scenario that later versions may have made longer.
  struct Version {
    std::shared_ptr<Scenario> scenario;
    std::size_t steps = 0;
    std::uint64_t id = 0;
  };
  struct Line {
    Branch branch;
    Version version;
  };
  struct Edit {
    std::size_t line = 0;
    std::optional<Version> before;  // none if it made the line
    Line after;
  };

  [[nodiscard]] bool has_finished() const;
  [[nodiscard]] std::optional<Millis> time_past_last_step(std::size_t record) const;
  std::size_t act_past_last_step(Millis time, Step step, std::optional<Branch> branch);
  [[nodiscard]] Version version_of(Scenario scenario);
  void amend(Version version);
  void commit(Edit edit);
  void carry_out(const Edit& edit);
  void open();

  Opener opener_;
  Driver driver_;
  Limits limits_;
  std::shared_ptr<Original> original_;  // null for a new world
  std::vector<Line> lines_;
  std::size_t current_ = 0;
  std::shared_ptr<History> history_;
  std::vector<Edit> edits_;
  std::size_t done_ = 0;
  std::vector<std::uint64_t> saved_;  // ids of the versions that files hold
  std::uint64_t versions_ = 0;
  std::uint64_t revision_ = 0;
};

/// A name that the scenario does not use yet: alice, bob, carol and so on.
[[nodiscard]] std::string unused_client_name(const Scenario& scenario);

}  // namespace zksim
