#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/platform/mistake.h"

// Working through many files.
namespace zksim {

struct BatchItem {
  std::string name;                 // for `open_source`
  bool bundled = false;             // one of a bundled folder
  std::optional<BadInput> problem;  // `name` is a folder that is empty or cannot be read
};

/// The scenarios that the arguments stand for, each once. A folder gives its .json files at any depth, in
/// name order, but not hidden ones or *.schema.json.
[[nodiscard]] std::vector<BatchItem> find_scenarios(const std::vector<std::string>& paths);

/// Calls `work` for 0 to `count` on `jobs` threads, and `then` for each in order on this one. `work` must not
/// throw.
void in_parallel(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work,
                 const std::function<void(std::size_t)>& then);

}  // namespace zksim
