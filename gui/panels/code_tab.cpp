#include <algorithm>
#include <vector>

#include "gui/app/app.h"
#include "gui/draw/widgets.h"
#include "gui/panels/script_status.h"
#include "sim/platform/text.h"
#include "sim/text/wrap.h"

namespace zksim::gui {
namespace {

constexpr float kLineHeight = 19;
constexpr float kGutter = 42;
constexpr float kScrollBar = 14;

/// The script with each thread's line, under the properties and the published values.
class CodeTab : public Panel {
 public:
  [[nodiscard]] std::string title(const View& view) const override {
    return phrase(view.language, "code.title");
  }
  [[nodiscard]] bool is_shown(const View& view) const override {
    return view.scenario().script || !view.scenario().properties.empty();
  }

  Intent draw(const View& view) override {
    Box box = free_space();
    status_.update(view);
    const std::optional<ScriptSource>& script = view.scenario().script;
    status_.draw(box.take_top(script ? status_.height(box.height() * 0.45F) : box.height()));
    if (!script) return {};
    const Box rule = box.take_top(9);
    line(rule.left_middle(), rule.right_middle(), Ink::Rule);
    if (revision_ != view.revision || width_ != box.width()) lay_out(view, script->text, box.width());
    const auto focus = static_cast<std::size_t>(
        std::ranges::lower_bound(rows_, status_.focus(), {}, &Row::line) - rows_.begin());
    list("script", box, rows_.size(), kLineHeight, in_context(focus),
         [&](std::size_t place, Box row) { draw_row(rows_[place], row); });
    return {};
  }

 private:
  /// A line of the script, or a part of one that is too long.
  struct Row {
    std::uint32_t line = 0;
    bool first = false;
    bool comment = false;
    float indent = 0;
    std::string text;
  };

  // A list scrolls no further than to its focus, so aim a little past it in the direction of travel.
  std::size_t in_context(std::size_t focus) {
    constexpr std::size_t kContext = 3;
    if (focus != focus_) aim_ = focus > focus_ ? focus + kContext : focus - std::min(focus, kContext);
    focus_ = focus;
    return std::min(aim_, std::max<std::size_t>(rows_.size(), 1) - 1);
  }

  void lay_out(const View& view, std::string_view text, float width) {
    revision_ = view.revision;
    width_ = width;
    rows_.clear();
    std::uint32_t number = 0;
    for (const std::string_view whole : split_lines(text)) {
      add_line(++number, whole.substr(0, whole.find_last_not_of(" \t\r") + 1), width - kGutter - kScrollBar);
    }
  }

  void add_line(std::uint32_t number, std::string_view text, float width) {
    constexpr float kSpace = 5;
    constexpr float kHanging = 16;
    const std::size_t spaces = std::min(text.size(), text.find_first_not_of(" \t"));
    const auto tabs = std::ranges::count(text.substr(0, spaces), '\t');
    const float indent =
        std::min(width / 3, kSpace * static_cast<float>(spaces + static_cast<std::size_t>(tabs)));
    text.remove_prefix(spaces);
    const auto measure = [](std::string_view words) { return width_of(words, Face::MonoSmall); };
    const float room = width - indent - (measure(text) > width - indent ? kHanging : 0);
    const std::size_t first = rows_.size();
    for (const std::string_view part : wrapped(text, room, measure)) {
      const bool starts = rows_.size() == first;
      rows_.push_back(
          {number, starts, text.starts_with("--"), indent + (starts ? 0 : kHanging), std::string{part}});
    }
    if (rows_.size() == first) rows_.push_back({.line = number, .first = true});
  }

  void draw_row(const Row& row, Box box) const {
    const ScriptStatus::Mark* mark = status_.mark(row.line);
    if (mark != nullptr) fill(box, {mark->ink, row.line == status_.focus() ? 0.2F : 0.08F});
    Box gutter = box.take_left(kGutter);
    const Box arrow = gutter.take_left(12);
    if (row.first)
      label(gutter.take_left(24), std::to_string(row.line), {Face::MonoSmall, Ink::Muted, Align::Right});
    if (row.first && mark != nullptr) arrowhead(arrow.centre(), 8, Towards::Right, mark->ink);
    if (mark != nullptr) tooltip(box, mark->threads);
    box.take_left(row.indent);
    if (!row.text.empty()) label(box, row.text, {Face::MonoSmall, row.comment ? Ink::Muted : Ink::Text});
  }

  ScriptStatus status_;
  std::uint64_t revision_ = 0;
  float width_ = 0;
  std::vector<Row> rows_;
  std::size_t focus_ = 0;
  std::size_t aim_ = 0;
};

const Registered<CodeTab> registered_code_tab{Slot::Tab, "code", 30};

}  // namespace
}  // namespace zksim::gui
