#include <utility>

#include "gui/app/app.h"
#include "gui/dialogs/dialogs.h"
#include "gui/draw/widgets.h"

namespace zksim::gui {
namespace {

class UnsavedDialog : public Dialog {
 public:
  explicit UnsavedDialog(Intent then) : then_{std::move(then)} {}

  [[nodiscard]] std::string title(const View& /*view*/) const override { return tr("unsaved"); }
  [[nodiscard]] float height(const View& view, float /*width*/) const override {
    return kRow * static_cast<float>(std::min<std::size_t>(view.sandbox.unsaved_branches().size(), 8)) +
           kButtonRow;
  }

  Intent draw(const View& view) override {
    const std::vector<std::size_t> branches = view.sandbox.unsaved_branches();
    Box box = free_space();
    Box buttons = box.take_bottom(kButtonRow).take_bottom(kControlHeight);
    list("branches", box, branches.size(), kRow, std::nullopt,
         [&](std::size_t place, Box row) { label(row, branch_name(view, branches[place])); });
    const bool save = take_button(buttons, tr("command.save"), true);
    const bool discard = take_button(buttons, tr("discard"));
    if (take_button(buttons, tr("cancel"))) return closing();
    if (save)
      return saving(view.sandbox.is_unsaved(view.sandbox.current()) ? view.sandbox.current()
                                                                    : branches.front());
    return discard ? closing(then_) : Intent{};
  }

 private:
  static constexpr float kRow = 26;

  /// Afterwards it asks again, if there are more.
  [[nodiscard]] Intent saving(std::size_t branch) const {
    return [branch, then = then_](App& app) {
      app.edit([&](Sandbox& sandbox) { sandbox.switch_to(branch); });
      ask_to_save(app.view(), {&App::when_saved, then}).carry_out(app);
    };
  }

  Intent then_;
};

}  // namespace

std::shared_ptr<Panel> unsaved_dialog(Intent then) {
  return std::make_shared<UnsavedDialog>(std::move(then));
}

}  // namespace zksim::gui
