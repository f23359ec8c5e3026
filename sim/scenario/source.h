#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/platform/mistake.h"

namespace zksim {

enum class Origin : std::uint8_t { Text, File, Bundled };

/// A scenario's text and where it came from, which is also where its script is looked for.
struct Source {
  std::string name;  // what messages call it; a File's path
  std::string text;
  Origin origin = Origin::Text;
};

/// `name` is a path, "-" for standard input, or a bundled scenario: "lessons/one-shot", or just "one-shot".
[[nodiscard]] Source open_source(const std::string& name);

/// A bundled scenario, even if a file has the same name.
[[nodiscard]] Source open_bundled(const std::string& typed);

/// The full names of the bundled scenarios, in order.
[[nodiscard]] std::vector<std::string> bundled_scenarios();

/// The text of a file that the scenario names. Plain text looks in the current folder.
[[nodiscard]] std::string read_beside(const Source& source, std::string_view file);

}  // namespace zksim
