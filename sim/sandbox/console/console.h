#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/sandbox/console/transcript.h"
#include "sim/sandbox/sandbox.h"

namespace zksim {

/// What a line brought, and what it asks of the window or the terminal.
struct ConsoleReply {
  std::vector<ConsoleLine> lines;
  std::optional<std::size_t> settled;  // if the run changed: the record to show now
  std::string save_to;                 // the console touches no file itself
  bool quits = false;
  bool skipped = false;  // the line was taken for a tutorial's sample output
};

/// zkCli for each of a sandbox's clients. Every call and fault becomes a step of the scenario.
class Console {
 public:
  Console(Sandbox& sandbox, Language spoken);

  /// Tells it of all the lines to come, so that their clients connect first and a tutorial's banner is
  /// skipped.
  void look_ahead(std::string_view input);
  /// Tells it of lines that were pasted together, so that a tutorial's banner is skipped.
  void expect_paste(std::string_view lines);
  /// Does the line at a record of the run, or at its end.
  ConsoleReply execute(std::string_view text, std::optional<std::size_t> record = std::nullopt);

  /// Who makes a call that names nobody.
  [[nodiscard]] const std::string& client() const { return client_; }
  [[nodiscard]] std::string prompt(const World& world) const;
  /// The commands so far, oldest first.
  [[nodiscard]] const Names& commands() const { return commands_; }

  Language language;

 private:
  class Turn;

  void settle_on_client();
  [[nodiscard]] bool is_sample_output(const TypedLine& line);

  Sandbox& sandbox_;
  Transcript transcript_;
  std::string client_;
  Names commands_;
  ByName<WatcherMode> watch_modes_;
  enum class Pasting : std::uint8_t { No, Now, Throughout } pasting_ = Pasting::No;
  bool in_listing_ = false;  // of a pasted `help`, whose lines look like commands
  /// Where the last command left off. One that goes on from there makes no further branch.
  std::optional<std::pair<std::uint64_t, std::size_t>> left_at_;
};

/// A line as one row of a terminal that all clients share, where those of other clients than `own` bear
/// their name. Nothing for their blank lines.
[[nodiscard]] std::optional<Text> shared_row(const ConsoleLine& line, std::string_view own);

}  // namespace zksim
