#include "gui/app/commands.h"
#include "gui/dialogs/dialogs.h"
#include "gui/draw/widgets.h"

namespace zksim::gui {
namespace {

class ShortcutsDialog : public Dialog {
 public:
  [[nodiscard]] std::string title(const View& /*view*/) const override { return tr("command.shortcuts"); }
  [[nodiscard]] float height(const View& /*view*/, float width) const override {
    return kRow * static_cast<float>(rows()) + kGap +
           paragraph_height(plain(tr("mouseHelp")), width, Face::Body) + 1;
  }

  Intent draw(const View& /*view*/) override {
    for (std::size_t place = 0; place < rows(); ++place) {
      Box row = next_row(kRow);
      draw_command(commands()[place], row.take_left(row.width() / 2));
      if (place + rows() < commands().size()) draw_command(commands()[place + rows()], row);
    }
    next_row(kGap);
    prose(tr("mouseHelp"), {Face::Body, Ink::Muted});
    return {};
  }

 private:
  static constexpr float kRow = 25;
  static constexpr float kGap = 14;

  static std::size_t rows() { return (commands().size() + 1) / 2; }

  static void draw_command(const WindowCommand& command, Box box) {
    label(box.take_left(106), command.chord, {Face::MonoSmall, Ink::Register});
    label(box, command.label());
  }
};

}  // namespace

std::shared_ptr<Panel> shortcuts_dialog() { return std::make_shared<ShortcutsDialog>(); }

}  // namespace zksim::gui
