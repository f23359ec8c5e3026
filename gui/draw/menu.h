#pragma once

#include <optional>
#include <string_view>

#include "gui/draw/geometry.h"

namespace zksim::gui {

/// A pop-up menu: `if (const PopupMenu menu{"id", just_clicked}) { if (menu_item("Cut")) ... }`.
class PopupMenu {
 public:
  /// It opens beside `anchor`, or else at the mouse.
  PopupMenu(const char* id, bool open_now, std::optional<Box> anchor = std::nullopt);
  ~PopupMenu();
  PopupMenu(const PopupMenu&) = delete;
  PopupMenu& operator=(const PopupMenu&) = delete;

  explicit operator bool() const { return open_; }
  void close() const;

 private:
  bool open_;
};

struct ItemLook {
  std::string_view note;  // at the right: a shortcut, say
  bool checked = false;
  bool enabled = true;
};

/// True when it is picked, which closes the menu.
[[nodiscard]] bool menu_item(std::string_view text, const ItemLook& look = {});
void menu_heading(std::string_view text);
void menu_rule();
/// A row of the menu to draw in; the menu grows to give it that width.
Box menu_row(float width, float height);

/// Words and a small arrow; true when they are clicked.
[[nodiscard]] bool menu_button(const Box& box, std::string_view text);
[[nodiscard]] float menu_button_width(std::string_view text);

}  // namespace zksim::gui
