#include "gui/app/app.h"
#include "gui/app/commands.h"
#include "gui/draw/menu.h"
#include "gui/draw/ui.h"

namespace zksim::gui {
namespace {

class ViewMenu : public Panel {
 public:
  [[nodiscard]] std::string title(const View& /*view*/) const override { return tr("view"); }

  Intent draw(const View& view) override {
    Intent intent;
    for (const std::string_view name : {"theme", "zoomIn", "zoomOut", "zoomReset", "fullScreen"}) {
      intent |= command_item(name, view);
    }
    menu_rule();
    intent |= command_item("causes", view);
    if (menu_item(tr("showStartUp"), {.checked = view.settings.start_up})) {
      intent |= setting(&Settings::start_up, !view.settings.start_up);
    }
    menu_rule();
    return intent |= command_item("shortcuts", view);
  }
};

const Registered<ViewMenu> registered_view_menu{Slot::RightMenu, "view", 30};

}  // namespace
}  // namespace zksim::gui
