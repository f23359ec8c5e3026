#include "gui/app/app.h"
#include "gui/draw/menu.h"
#include "gui/draw/ui.h"
#include "gui/web/page.h"
#include "sim/course/study.h"
#include "sim/scenario/link.h"

namespace zksim::gui {
namespace {

/// A lesson goes whole, with the questions that are still to come, unless the user has left its run.
Scenario scenario_to_share(const View& view) {
  if (view.study == nullptr) return view.sandbox.scenario();
  if (!view.sandbox.can_undo() && !view.study->is_on_detour()) return view.study->scenario();
  Scenario changed = view.sandbox.scenario();
  changed.lesson.reset();
  return changed;
}

void copy_link(App& app, std::optional<std::size_t> event) {
  const std::string site = ask_page("site");
  ask_page("copyLink", {make_link(site, scenario_to_share(app.view()), event), tr("share.copyByHand")});
}

class ShareMenu : public Panel {
 public:
  [[nodiscard]] std::string title(const View& /*view*/) const override { return tr("share"); }

  Intent draw(const View& view) override {
    Intent intent;
    if (menu_item(tr("share.moment"))) intent = {copy_link, view.now + 1};
    if (menu_item(tr("share.start"))) intent = {copy_link, std::nullopt};
    menu_rule();
    if (menu_item(tr("licences"))) intent = [](App&) { ask_page("showLicences", {tr("close")}); };
    return intent;
  }
};

const Registered<ShareMenu> registered_share_menu{Slot::RightMenu, "share", 50};

}  // namespace
}  // namespace zksim::gui
