#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/document.h"

namespace zksim {

/// Changes values in a JSON text, and keeps its layout and every comment. Each Json is of that text.
class JsonEditor {
 public:
  explicit JsonEditor(std::string_view text);

  /// Adds `"key": value` after an object's last member, on a new line if the object has several.
  void add(Json object, std::string_view members);

  /// `value` means `before`, though it may be spelt otherwise. Rewrites the parts in which `after` differs.
  void change(Json value, std::string_view before, std::string_view after);

  [[nodiscard]] std::string result();

 private:
  struct Edit {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
  };

  void change(Json value, std::optional<Json> before, Json after);
  void replace(Json value, std::string_view json);
  [[nodiscard]] std::optional<std::string_view> margin_before(std::size_t offset) const;

  std::string_view text_;
  std::string_view newline_;
  std::vector<Edit> edits_;
};

}  // namespace zksim
