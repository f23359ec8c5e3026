#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/platform/mistake.h"

namespace zksim {

enum class Origin : std::uint8_t { Text, File, Bundled, Link };

/// A scenario's text and where it came from, which is also where its script is looked for.
struct Source {
  std::string name;  // what messages call it; a File's path
  std::string text;
  Origin origin = Origin::Text;
  std::optional<std::string> script_text;  // if its script's file has been read already
};

/// Whether the name ends in ".json" or ".jsonc", in any case. Such a name never stands for a bundled
/// scenario.
[[nodiscard]] bool is_scenario_file_name(std::string_view name);

/// `name` is a path, "-" for standard input, a shared link, or a bundled scenario: "lessons/one-shot", or
/// just "one-shot".
[[nodiscard]] Source open_source(const std::string& name);

/// The same, but never a bundled scenario.
[[nodiscard]] Source open_file(const std::string& name);

/// A bundled scenario, even if a file has the same name. Its Source::name finds it too.
[[nodiscard]] Source open_bundled(const std::string& typed);

/// The full names of the bundled scenarios, in order.
[[nodiscard]] std::vector<std::string> bundled_scenarios();

/// The path of a file that the scenario names. For plain text, that is from the current folder.
[[nodiscard]] std::string path_beside(const Source& source, std::string_view file);

/// The text of that file, which must be a regular file in the scenario's folder or below it.
[[nodiscard]] std::string read_beside(const Source& source, std::string_view file);

}  // namespace zksim
