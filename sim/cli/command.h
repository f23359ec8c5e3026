#pragma once

#include <atomic>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/cli/exit.h"
#include "sim/cli/options.h"

namespace zksim {

/// What every command is given.
struct Context {
  std::ostream& out;     // throws when it cannot be written, which the frame reports
  std::string language;  // "en" or "zh-Hant": --lang, or else the locale's
  bool colour = false;   // `out` is a terminal, and NO_COLOR is not set
};

/// A command is one file in this folder: a class, and a `const Registered<Class> registered{…}`.
class Command {
 public:
  virtual ~Command() = default;

  /// They point to the command's fields, whose first values are the defaults.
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

template <class Class>
struct Registered {
  Registered(std::string_view name, std::string_view summary) {
    commands().push_back(
        {name, summary, []() -> std::unique_ptr<Command> { return std::make_unique<Class>(); }});
  }
};

/// From now on the first Ctrl-C only sets this flag, so that the command can stop cleanly.
[[nodiscard]] const std::atomic<bool>& catch_interrupt();

/// One line on standard error that each `show` writes over. Shows nothing unless that is a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(std::string_view text);
  void clear();

 private:
  bool enabled_;
  bool shown_ = false;
};

}  // namespace zksim
