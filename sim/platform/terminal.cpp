#include "sim/platform/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <tuple>
#include <utility>

#include "sim/platform/github_actions.h"

namespace zksim {
namespace {

std::atomic<bool> stops_cleanly = false;
std::atomic<bool> interrupted = false;
std::string interrupt_warning;

/// Uses only `write`, so that a signal handler may call it.
void write_error(std::string_view text) { std::ignore = write(STDERR_FILENO, text.data(), text.size()); }

void on_interrupt(int signal) {
  if (stops_cleanly && !interrupted.exchange(true)) return write_error(interrupt_warning);
  write_error("\nzksim: interrupted\n");
  // Dying of the signal tells a shell to stop its loop too.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

bool input_is_terminal() { return isatty(STDIN_FILENO) == 1; }
bool output_is_terminal() { return isatty(STDOUT_FILENO) == 1; }

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void to_standard_error(std::string_view text) { write_error(safe_for_ci_log(std::string{text})); }

void print_mistake(const Mistake& mistake) {
  to_standard_error((mistake.source.empty() ? "zksim: " : "") + describe(mistake) + "\n");
}

void handle_signals() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

const std::atomic<bool>& catch_interrupt() {
  stops_cleanly = true;
  return interrupted;
}

const std::atomic<bool>& warn_on_interrupt(std::string warning) {
  stops_cleanly = false;  // the handler must not read the text while it changes
  interrupt_warning = std::move(warning);
  interrupted = false;
  stops_cleanly = !interrupt_warning.empty();
  return interrupted;
}

ProgressLine::ProgressLine() : enabled_{isatty(STDERR_FILENO) == 1} {}

void ProgressLine::show(std::string_view text) {
  // Wrapping is off meanwhile, since a line that had wrapped could not be written over.
  if (enabled_) to_standard_error("\r\x1b[K\x1b[?7l" + std::string{text} + "\x1b[?7h");
  shown_ = enabled_;
}

void ProgressLine::clear() {
  if (shown_) to_standard_error("\r\x1b[K");
  shown_ = false;
}

}  // namespace zksim
