#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A screen reader cannot read a canvas, so the page repeats some of the window's words and controls as HTML.
namespace zksim::gui {

class Mirror {
 public:
  struct Item {
    std::string_view part;  // "caption", "lesson", "dialog" or "notice"
    std::string text;
    bool is_control = false;

    [[nodiscard]] std::string id() const { return std::string{part} + ' ' + text; }
  };

  /// While it lives, what is drawn is mirrored as that part.
  class Part {
   public:
    explicit Part(std::string_view name);
    ~Part();
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;

   private:
    std::string_view outer_;
  };

  /// `pressed` is the id of a control that the user has pressed in the page, or empty.
  void begin_frame(std::string pressed);
  void add_text(std::string_view text);
  /// Call this after drawing the control's words. True if the user has pressed it in the page.
  [[nodiscard]] bool add_control(std::string_view text);
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }

 private:
  std::string_view part_;
  std::string pressed_;
  std::vector<Item> items_;
};

[[nodiscard]] Mirror& mirror();

}  // namespace zksim::gui
