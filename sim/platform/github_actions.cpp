#include "sim/platform/github_actions.h"

#include <fmt/format.h>

#include <utility>

#include "sim/platform/process.h"

namespace zksim {

bool in_github_actions() { return environment("GITHUB_ACTIONS") == "true"; }

bool WorkflowEscaper::completes_command(char letter) {
  const bool completes = (letter == ':' && last_ == ':' && !line_has_begun_) ||
                         (letter == '[' && last_ == '#' && before_last_ == '#');
  before_last_ = std::exchange(last_, letter);
  // The runner first trims all of Unicode's spaces, so only a visible ASCII character is sure to begin a
  // line.
  if (letter > ' ' && letter <= '~' && letter != ':') line_has_begun_ = true;
  if (letter == '\n' || letter == '\r') line_has_begun_ = false;
  return completes;
}

std::string WorkflowEscaper::escape(std::string_view part) {
  std::string safe;
  for (const char letter : part) {
    if (!completes_command(letter)) {
      safe += letter;
    } else if (escapes_ == Escapes::Json) {
      safe += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      safe += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return safe;
}

std::string safe_for_ci_log(std::string text, Escapes escapes) {
  if (in_github_actions()) text = WorkflowEscaper{escapes}.escape(text);
  return text;
}

}  // namespace zksim
