#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/io/mistake.h"
#include "sim/scenario/scenario.h"

// From text to a Scenario. Bad input throws BadInput, which lists all of the file's mistakes.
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

/// The full names of the bundled scenarios, in order.
[[nodiscard]] std::vector<std::string> bundled_scenarios();

[[nodiscard]] Scenario read_scenario(const Source& source);

/// Reads a scenario from its JSON.
[[nodiscard]] inline Scenario parse_scenario(std::string_view json) {
  return read_scenario({.name = "<text>", .text = std::string{json}});
}

/// Reads a scenario by its name, as for `open_source`.
[[nodiscard]] inline Scenario load_scenario(const std::string& name) {
  return read_scenario(open_source(name));
}

}  // namespace zksim
