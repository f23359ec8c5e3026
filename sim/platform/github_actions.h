#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// GitHub Actions obeys a line of a job's output that starts with "::" or has "##[" anywhere in it. Names and
// data from a scenario must not become such a workflow command.
namespace zksim {

[[nodiscard]] bool in_github_actions();

/// How a format spells a character by its number, so that the escaped text means the same in it.
enum class Escapes : std::uint8_t { Json, Xml };

/// Escapes the last character of each "::" and "##[" that would start a command, in a text that comes in
/// parts.
class WorkflowEscaper {
 public:
  explicit WorkflowEscaper(Escapes escapes = Escapes::Json) : escapes_{escapes} {}
  [[nodiscard]] std::string escape(std::string_view part);

 private:
  [[nodiscard]] bool completes_command(char letter);

  Escapes escapes_;
  bool line_has_begun_ = false;
  char last_ = 0;
  char before_last_ = 0;
};

/// A whole text, escaped if this is GitHub Actions.
[[nodiscard]] std::string safe_for_ci_log(std::string text, Escapes escapes = Escapes::Json);

}  // namespace zksim
