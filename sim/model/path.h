#pragma once

#include <cstdint>
#include <string_view>

namespace zksim {

enum class PathProblem : std::uint8_t {
  None,
  NotAbsolute,
  TrailingSlash,
  EmptySegment,
  Relative,
  BannedCharacter
};

/// What ZooKeeper would hold against a UTF-8 path (P1). A sequential node's may end in a slash.
[[nodiscard]] PathProblem path_problem(std::string_view path, bool sequential = false);

}  // namespace zksim
