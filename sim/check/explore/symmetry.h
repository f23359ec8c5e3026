#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/check/explore/survey.h"

namespace zksim::search {

/// For each client, the client whose name it takes.
using Renaming = std::vector<ClientId>;

/// Symmetry reduction: finds the members of a group that a scenario cannot tell apart from its first race on,
/// and exchanges their names in texts and outcomes.
class Symmetry {
 public:
  /// A member's name within a text.
  struct Mention {
    std::size_t at = 0;
    std::size_t length = 0;
    ClientId client;
  };

  /// There are no classes until `find_classes` is called.
  explicit Symmetry(const Program& program) : program_{program} {}

  /// `alike` says whether a renaming leaves the state before the first race as it is.
  void find_classes(const Survey& survey, const std::function<bool(const Renaming&)>& alike);

  /// The sets of interchangeable clients. Each is sorted, and has at least two.
  [[nodiscard]] const std::vector<std::vector<ClientId>>& classes() const { return classes_; }
  [[nodiscard]] Renaming identity() const;
  /// Swaps of two clients, from which every renaming within the classes can be made.
  [[nodiscard]] std::vector<Renaming> swaps() const;

  /// Whether "{client}" puts names into data.
  [[nodiscard]] bool names_in_data() const { return names_in_data_; }
  [[nodiscard]] std::vector<Mention> mentions_in(std::string_view text) const;
  [[nodiscard]] std::string renamed(std::string_view text, const Renaming& renaming) const;
  [[nodiscard]] Outcome renamed(const Outcome& outcome, const Renaming& renaming) const;
  [[nodiscard]] RaceOutcome renamed(const RaceOutcome& outcome, const Renaming& renaming) const;

 private:
  [[nodiscard]] Renaming swap(ClientId a, ClientId b) const;
  [[nodiscard]] std::vector<bool> singled_out(const Survey& survey) const;
  [[nodiscard]] bool data_follows_its_writer(const Step& step, ClientRange writers) const;
  [[nodiscard]] bool expects_alike(const Survey& survey, const Renaming& renaming) const;

  const Program& program_;
  std::vector<std::vector<ClientId>> classes_;
  bool names_in_data_ = false;
};

}  // namespace zksim::search
