#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/play/history.h"
#include "sim/text/catalogue.h"

// What the console says in its own words, without changing the run.
namespace zksim {

[[nodiscard]] std::vector<Text> help_lines(Language language);

[[nodiscard]] std::vector<Text> client_lines(const Program& program, const World& world, Language language);

/// Explains the last write up to `record`. `words` may name a client in place of `client`, and a path. Throws
/// BadInput.
[[nodiscard]] std::vector<Text> why_lines(const History& history, std::size_t record, const World& world,
                                          const Names& words, std::string client, Language language);

struct Completions {
  std::size_t start = 0;  // of the word being typed
  Names words;            // that it could become, in order

  /// What all of the words start with.
  [[nodiscard]] std::string shared_start() const;
};

/// For the text before the cursor. `client` makes a call that names nobody.
[[nodiscard]] Completions complete(std::string_view typed, const Program& program, const World& world,
                                   std::string_view client);

}  // namespace zksim
