#pragma once

#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/cli/exit.h"
#include "sim/cli/options.h"
#include "sim/platform/terminal.h"
#include "sim/play/player.h"
#include "sim/text/catalogue.h"

namespace zksim {

/// What every command is given.
struct Context {
  std::ostream& out;          // throws when it cannot be written, which `main` reports
  std::ostream& annotations;  // the same place, for workflow commands that zksim means to give
  Language language{};        // --lang, or else the locale's
  bool colour = false;        // `out` is a terminal, and NO_COLOR is not set
};

/// A command is one file in this folder: a class, and a `const RegisteredCommand<Class> registered_NAME{…}`.
class Command {
 public:
  virtual ~Command() = default;

  /// The options point to the command's fields, whose initial values are the defaults.
  [[nodiscard]] virtual std::vector<Option> options() { return {}; }

  /// May throw BadInput, which is printed and gives Exit::BadInput.
  [[nodiscard]] virtual Exit run(const Context& context) = 0;
};

struct CommandEntry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Command> (*make)();
};

[[nodiscard]] std::vector<CommandEntry>& commands();

/// The whole command line: every command, made and with its options pointing into it.
class CommandLine {
 public:
  CommandLine();
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;

  [[nodiscard]] const Usage& usage() const { return usage_; }
  /// Parses the arguments and runs the command that they name.
  [[nodiscard]] Exit run(int argc, const char* const* argv, std::ostream& out);

 private:
  std::string language_;
  std::string colour_ = "auto";
  std::vector<std::unique_ptr<Command>> commands_;  // beside `usage_.commands`
  Usage usage_;
};

template <class Class>
struct RegisteredCommand {
  RegisteredCommand(std::string_view name, std::string_view summary) {
    commands().push_back(
        {name, summary, []() -> std::unique_ptr<Command> { return std::make_unique<Class>(); }});
  }
};

/// --max-actions, for the commands that play a scenario.
class ActionLimit {
 public:
  [[nodiscard]] Option option();
  [[nodiscard]] Limits limits() const;

 private:
  std::optional<std::int64_t> max_actions_;
};

/// Says on standard error why a run did not finish, and gives the status for that.
[[nodiscard]] Exit report_ending(const Scenario& scenario, const Ending& ending);

}  // namespace zksim
