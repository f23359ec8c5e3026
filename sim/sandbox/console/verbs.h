#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include "sim/model/vocabulary.h"
#include "sim/text/catalogue.h"

namespace zksim {

/// One of the console's commands.
struct Verb {
  // clang-format off
  enum class Does : std::uint8_t {
    Call, List, DeleteAll, Close, Connect,  // zkCli's, through a handle
    PrintWatches, History, Redo, Quit, Help,  // zkCli's own
    Fault, Wait, WatchReport, Client, Clients, Why, Undo, Save,
  };
  // clang-format on
  /// What its first argument is, for completion.
  enum class Takes : std::uint8_t { Other, Path, Client, Server };

  std::string_view name;
  std::string_view synopsis;
  Does does{};
  Op op{};
  Takes takes{};
  std::string_view flags;  // as for getopt
  std::size_t least = 0;   // arguments beside the flags
  std::size_t most = 0;

  [[nodiscard]] bool is_zk_clis() const { return does < Does::Fault; }
  [[nodiscard]] std::string usage() const;
};

[[nodiscard]] std::span<const Verb> verbs();
/// Null if there is none of that name.
[[nodiscard]] const Verb* find_verb(std::string_view name);
/// Whether zkCli has the command but zksim leaves its subject out.
[[nodiscard]] bool is_left_out(std::string_view name);
/// What `help` prints.
[[nodiscard]] std::vector<Text> help_lines(Language language);

}  // namespace zksim
