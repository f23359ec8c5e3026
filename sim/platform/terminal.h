#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "sim/platform/mistake.h"

// The terminal that the program runs in: its size, standard error, and Ctrl-C.
namespace zksim {

[[nodiscard]] bool input_is_terminal();
[[nodiscard]] bool output_is_terminal();
/// The width of the terminal on standard output, or 0 if that is none.
[[nodiscard]] std::size_t terminal_width();

void to_standard_error(std::string_view text);
/// Prints the mistake on standard error.
void print_mistake(const Mistake& mistake);

/// Makes Ctrl-C say so before it ends the program, and a closed pipe or a file size limit an error of
/// writing.
void handle_signals();

/// From now on the first Ctrl-C only sets this flag, so that the command can stop cleanly.
[[nodiscard]] const std::atomic<bool>& catch_interrupt();
/// Forgets any Ctrl-C so far. The next one only prints the warning and sets the flag, unless the warning is
/// empty.
const std::atomic<bool>& warn_on_interrupt(std::string warning);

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
