#pragma once

#include <optional>
#include <span>
#include <string_view>

// Files that are built into the library. sim/CMakeLists.txt lists them.
namespace zksim {

struct EmbeddedFile {
  std::string_view name;  // from the project's root: "scenarios/lessons/one-shot.json"
  std::string_view bytes;
};

/// All of them, in name order.
[[nodiscard]] std::span<const EmbeddedFile> embedded_files();

/// Those whose names start with `prefix`, such as "scenarios/lessons/".
[[nodiscard]] std::span<const EmbeddedFile> embedded_files(std::string_view prefix);

[[nodiscard]] std::optional<std::string_view> embedded_file(std::string_view name);

}  // namespace zksim
