#include <fmt/format.h>

#include "gui/app/app.h"
#include "gui/dialogs/dialogs.h"
#include "gui/draw/widgets.h"
#include "sim/explain/captions/labels.h"
#include "sim/sandbox/compare.h"

namespace zksim::gui {
namespace {

/// A heading across both columns, or a line of each.
struct ComparisonRow {
  std::string heading;
  std::string left;
  std::string right;
};

std::string heading_of(const Difference& item) {
  return tr(fmt::format("compare.{}", word(item.kind)), {{"client", item.client}, {"path", item.path}});
}

std::string cell(const Names& side, std::size_t place) {
  if (place < side.size()) return side[place].empty() ? "\"\"" : side[place];
  return place == 0 ? "–" : "";
}

std::vector<ComparisonRow> lines_of(const Comparison& comparison) {
  std::vector<ComparisonRow> lines;
  for (const Difference& item : comparison.differences) {
    lines.push_back({.heading = heading_of(item)});
    for (std::size_t i = 0; i < std::max(item.left.size(), item.right.size()); ++i) {
      lines.push_back({.left = cell(item.left, i), .right = cell(item.right, i)});
    }
  }
  return lines;
}

/// Shows how the branch on show and another one differ.
class CompareDialog : public Dialog {
 public:
  CompareDialog(const View& view, std::size_t other) : other_{other} {
    History history{std::make_shared<const Scenario>(view.sandbox.scenario_of(other))};
    history.play();
    const Comparison comparison = compare(view.run.history(), history);
    shared_ = comparison.shared;
    lines_ = lines_of(comparison);
    if (lines_.empty()) lines_.push_back({.heading = tr("compare.same")});
  }

  [[nodiscard]] std::string title(const View& /*view*/) const override { return tr("compare"); }
  [[nodiscard]] float height(const View& /*view*/, float /*width*/) const override {
    return kRow * static_cast<float>(std::min<std::size_t>(lines_.size(), 16)) + kNamesRow + kButtonRow;
  }

  Intent draw(const View& view) override {
    Box box = free_space();
    Box buttons = box.take_bottom(kButtonRow).take_bottom(kControlHeight);
    draw_pair(box.take_top(kNamesRow), branch_name(view, view.sandbox.current()), branch_name(view, other_),
              {Face::Bold});
    line({box.left, box.top - 2}, {box.right, box.top - 2}, Ink::Rule);
    list("differences", box, lines_.size(), kRow, std::nullopt, [&](std::size_t place, Box row) {
      label(row, lines_[place].heading, kMuted);
      draw_pair(row, lines_[place].left, lines_[place].right, kMono);
    });
    if (take_button(buttons, tr("close"), true)) return closing();
    if (take_button(buttons, tr("compare.fork"))) return closing({&App::seek, shared_});
    return {};
  }

 private:
  static constexpr float kRow = 25;
  static constexpr float kNamesRow = 34;

  static void draw_pair(Box row, std::string_view left, std::string_view right, const Pen& pen) {
    label(row.take_right(row.width() / 2 - 8), right, pen);
    row.take_right(16);
    label(row, left, pen);
  }

  std::size_t other_;
  std::size_t shared_ = 0;
  std::vector<ComparisonRow> lines_;
};

}  // namespace

std::string branch_name(const View& view, std::size_t branch) {
  const BranchPoint& origin = view.sandbox.branch(branch);
  if (!origin.parent) return tr("branch.first");
  if (!origin.cause) return phrase(view.language, "code.explore.branch", {{"n", branch + 1}});
  return tr("branch.name", {{"n", branch + 1},
                            {"step", step_label(*origin.cause, view.language)},
                            {"time", time_label(origin.forked_at)}});
}

std::shared_ptr<Panel> compare_dialog(const View& view, std::size_t other_branch) {
  return std::make_shared<CompareDialog>(view, other_branch);
}

}  // namespace zksim::gui
