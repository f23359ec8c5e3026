#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/check/explore/space.h"
#include "sim/check/explore/symmetry.h"

namespace zksim::search {

/// A move by its place among those that Space lists, and its picks by their number there.
struct Transition {
  std::uint32_t move = 0;
  std::uint32_t picks = 0;
};
/// A run. Its first transition is Space::start, and has only picks.
using Trail = std::vector<Transition>;

/// Plays a trail again. A run that is `written` keeps a recording.
[[nodiscard]] Execution follow(Space& space, const Trail& trail, bool written);

/// Equal for outcomes that differ at most in an order that ZooKeeper leaves open.
[[nodiscard]] std::string text_of(const RaceOutcome& outcome);

/// What a search has found, from which the answer is made.
class Results {
 public:
  struct Run {
    Trail trail;
    std::uint32_t length = 0;
    std::shared_ptr<const Counterexample> failure;
  };

  Results(Space& space, const Symmetry& symmetry, const ExploreOptions& options)
      : space_{space}, symmetry_{symmetry}, options_{options} {}

  /// After each move. The trail is asked for only if it is worth keeping.
  void note(const Execution& execution, const std::function<Trail()>& trail);
  /// Some run was not followed to its end. The first reason counts, unless a later one stops the whole
  /// search.
  void note_limit(const std::string& limit, bool stops);
  /// The random runs have all been made, and there are other runs.
  void note_sampled();

  [[nodiscard]] const std::optional<Run>& failing() const { return failing_; }
  [[nodiscard]] bool stopped() const { return stopped_; }
  /// Without its verdict and frequency.
  [[nodiscard]] HowOften answer();
  /// Only the failure, and which races have ended.
  [[nodiscard]] HowOften answer_without_runs() const;

  ExploreProgress counts;

 private:
  struct Known {
    RaceOutcome outcome;
    Trail trail;
    Renaming renaming;  // turns the trail's run into one with this outcome
  };
  struct Race {
    std::vector<Known> known;
    std::set<std::string> texts;
    bool more = false;
  };

  void note_outcome(Referee::Ended ended, const std::function<Trail()>& trail);
  [[nodiscard]] bool admit(Race& race, const RaceOutcome& outcome) const;
  [[nodiscard]] Witness witness(const Trail& trail, const Renaming& renaming);
  [[nodiscard]] RaceOutcomes outcomes(std::size_t step, Race& race);

  Space& space_;
  const Symmetry& symmetry_;
  const ExploreOptions& options_;
  std::map<std::size_t, Race> races_;
  std::optional<Run> failing_;
  std::optional<Run> holding_;
  std::string limit_;
  bool stopped_ = false;
  bool sampled_ = false;
};

/// Works out the verdict and the frequency from the rest.
void conclude(HowOften& answer);

}  // namespace zksim::search
