#include "sim/cli/line_editor.h"

#include <editline/readline.h>

#include <clocale>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

namespace zksim {
namespace {

// libedit's callbacks take no context.
LineEditor* current = nullptr;
Names matches;

char* next_match(const char* /*word*/, int place) {
  const auto index = static_cast<std::size_t>(place);
  return index < matches.size() ? strdup(matches[index].c_str()) : nullptr;
}

}  // namespace

LineEditor::LineEditor(Completer completer) : completer_{std::move(completer)} {
  static std::string word_breaks = " \t";
  current = this;
  std::setlocale(LC_CTYPE, "");
  rl_readline_name = "zksim";
  rl_basic_word_break_characters = word_breaks.data();
  rl_attempted_completion_function = complete_word;
}

LineEditor::~LineEditor() { current = nullptr; }

std::optional<std::string> LineEditor::read(const std::string& prompt) {
  const std::unique_ptr<char, decltype(&std::free)> line{readline(prompt.c_str()), &std::free};
  if (!line) return std::nullopt;
  if (*line != '\0') add_history(line.get());
  return line.get();
}

char** LineEditor::complete_word(const char* word, int /*start*/, int /*end*/) {
  rl_attempted_completion_over = 1;  // never file names
  matches = current->completer_({rl_line_buffer, static_cast<std::size_t>(rl_point)}).words;
  rl_completion_append_character = !matches.empty() && matches.front().starts_with('/') ? 0 : int{' '};
  return rl_completion_matches(word, next_match);
}

}  // namespace zksim
