#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/scenario/source.h"

// Which scenarios the arguments of `zksim verify` stand for.
namespace zksim {

struct BatchItem {
  std::string name;
  bool bundled = false;
  std::optional<BadInput> problem;  // such as that `name` is missing, or an empty folder

  /// Throws BadInput.
  [[nodiscard]] Source open() const;
};

/// The scenarios that the arguments stand for, each once. A folder gives its .json files at any depth, in
/// name order, but not hidden ones or *.schema.json. If `bundled`, an argument that does not end in .json is
/// the name of a bundled scenario or folder, and no argument stands for them all.
[[nodiscard]] std::vector<BatchItem> find_scenarios(const std::vector<std::string>& paths,
                                                    bool bundled = false);

}  // namespace zksim
