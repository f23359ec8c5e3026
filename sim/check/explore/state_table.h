#pragma once

#include <cstdint>
#include <vector>

#include "sim/check/explore/encoder.h"
#include "sim/check/explore/interner.h"

namespace zksim::search {

/// Numbers states so that two get the same number only if they have the same futures, up to the names of
/// interchangeable clients. A state is stored as a short row of numbers, one for each client's part and one
/// for the rest.
class StateTable {
 public:
  /// `reduction` may be null.
  StateTable(const Program& program, const Survey& survey, const Symmetry& symmetry,
             const Reduction* reduction)
      : symmetry_{symmetry}, encoder_{program, survey, symmetry, reduction} {}

  /// Returns the state's number. Numbers count from 0, in the order that states are first seen.
  std::uint32_t number(const Execution& execution);
  /// Whether the state is the same with its clients renamed.
  bool is_unchanged_by(const Execution& execution, const Renaming& renaming);
  [[nodiscard]] std::size_t bytes() const { return parts_.bytes() + states_.bytes(); }

 private:
  struct Part {
    std::uint32_t id = 0;
    std::vector<ClientId> mentions;
  };

  void split(const Execution& execution);
  void choose_names();
  void join(const Renaming& renaming);

  const Symmetry& symmetry_;
  Encoder encoder_;
  Interner parts_;
  Interner states_;
  std::vector<Part> clients_;
  Part shared_;
  Renaming renaming_;
  std::vector<ClientId> order_;
  std::vector<std::uint64_t> seen_;  // by client: a hash of how the parts mention it
  std::vector<std::uint32_t> row_;
};

}  // namespace zksim::search
