#pragma once

#include <string>
#include <string_view>

#include "sim/program/state.h"

// What the Tab key completes in the console: commands, clients, servers and paths.
namespace zksim {

struct Completions {
  std::size_t start = 0;  // of the word being typed
  Names words;            // that it could become, in order

  /// What all of the words start with.
  [[nodiscard]] std::string common_prefix() const;
};

/// For the text before the cursor. `client` is the console's current client.
[[nodiscard]] Completions complete(std::string_view typed, const Program& program, const World& world,
                                   std::string_view client);

}  // namespace zksim
