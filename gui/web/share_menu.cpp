#include "gui/app/app.h"
#include "gui/draw/menu.h"
#include "gui/draw/ui.h"
#include "gui/web/page.h"
#include "sim/scenario/link.h"

namespace zksim::gui {
namespace {

void copy_link(App& app, std::optional<std::size_t> event) {
  const std::string site = ask_page("site");
  ask_page("copyLink", {make_link(site, app.view().sandbox.standalone_text(), event)});
}

class ShareMenu : public Panel {
 public:
  [[nodiscard]] std::string title(const View& /*view*/) const override { return tr("share"); }

  Intent draw(const View& view) override {
    Intent intent;
    if (menu_item(tr("share.moment"))) intent = {copy_link, view.now + 1};
    if (menu_item(tr("share.start"))) intent = {copy_link, std::nullopt};
    menu_rule();
    if (menu_item(tr("licences"))) intent = [](App&) { ask_page("showLicences"); };
    return intent;
  }
};

const Registered<ShareMenu> registered_share_menu{Slot::RightMenu, "share", 50};

}  // namespace
}  // namespace zksim::gui
