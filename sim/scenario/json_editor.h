#pragma once

#include <cstddef>
#include <optional>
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

  /// Rewrites the parts of `value` in which `after` differs from `before`, which is `value` as the writer
  /// spells it.
  void change(Json value, std::string_view before, std::string_view after);

  /// A list's item or an object's member as it stands in the text, and what is to become of it.
  struct Child {
    std::size_t begin = 0;
    std::size_t end = 0;
    bool removed = false;           // its comments stay
    std::vector<std::string> next;  // new ones to follow it
  };
  [[nodiscard]] static std::vector<Child> children(Json container);
  /// Carries out all the changes to one list's or object's `children` at once. `first` go before them all.
  void rearrange(Json container, const std::vector<std::string>& first, const std::vector<Child>& children);

  void replace(Json value, std::string_view json);

  [[nodiscard]] std::string result();

 private:
  struct Edit {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
  };

  void change(Json value, std::optional<Json> before, Json after);
  void change_members(Json object, std::optional<Json> before, Json after);
  void remove(const Child& child, std::size_t after_separator);
  void insert(std::size_t offset, std::optional<std::string_view> margin,
              const std::vector<std::string>& children, bool more_follow);
  [[nodiscard]] std::optional<std::string_view> margin_of(const std::vector<Child>& children) const;
  [[nodiscard]] std::size_t after_line_comment(std::size_t offset) const;

  std::string_view text_;
  std::string_view newline_;
  std::vector<Edit> edits_;
};

}  // namespace zksim
