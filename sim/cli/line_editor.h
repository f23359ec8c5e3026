#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "sim/sandbox/console/completion.h"

namespace zksim {

/// Reads lines from the terminal, with editing, history and completion. Only one may exist at a time.
class LineEditor {
 public:
  /// Is given the text before the cursor.
  using Completer = std::function<Completions(std::string_view)>;

  explicit LineEditor(Completer completer);
  ~LineEditor();
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  /// Nothing at the end of the input.
  [[nodiscard]] std::optional<std::string> read(const std::string& prompt);

 private:
  static char** complete_word(const char* word, int start, int end);

  Completer completer_;
};

}  // namespace zksim
