#pragma once

#include <string>
#include <string_view>

#include "sim/scenario/scenario.h"
#include "sim/scenario/source.h"

// From text to a Scenario. Bad input throws BadInput, which lists all of the file's mistakes.
namespace zksim {

[[nodiscard]] Scenario read_scenario(const Source& source);

/// Reads a text that is about to be written, so that no file is written that could not be opened again.
[[nodiscard]] Scenario read_back(const Source& unwritten);

/// Reads a scenario from its JSON.
[[nodiscard]] inline Scenario parse_scenario(std::string_view json) {
  return read_scenario({.name = "<text>", .text = std::string{json}});
}

/// Reads a scenario by its name, as for `open_source`.
[[nodiscard]] inline Scenario load_scenario(const std::string& name) {
  return read_scenario(open_source(name));
}

}  // namespace zksim
