#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gui/app/intent.h"
#include "gui/app/view.h"

namespace zksim::gui {

/// A part of the window. To add one, write one file with a class and
///
///     const Registered<WhyTab> registered_why_tab{Slot::Tab, "why", 20};
///
/// One object lives as long as the window. What it caches about a run is valid until View::revision changes.
class Panel {
 public:
  virtual ~Panel() = default;

  /// The title of its tab, menu or dialog.
  [[nodiscard]] virtual std::string title(const View& /*view*/) const { return ""; }
  [[nodiscard]] virtual bool is_shown(const View& /*view*/) const { return true; }
  /// For a dialog.
  [[nodiscard]] virtual float height(const View& /*view*/, float /*width*/) const { return 0; }
  /// For a dialog.
  [[nodiscard]] virtual float width(const View& /*view*/) const { return 640; }
  /// Called in every frame, whether or not the panel is shown. It draws nothing.
  [[nodiscard]] virtual Intent update(const View& /*view*/) { return {}; }
  /// Draws the panel from the top of the current pane down (see gui/draw/widgets.h).
  [[nodiscard]] virtual Intent draw(const View& view) = 0;
};

enum class Slot : std::uint8_t {
  Tab,        // beside the stage
  LeftMenu,   // in the top bar; it draws menu items
  RightMenu,  // likewise
  ThingMenu,  // more items for the menu of View::menu_thing
  Overlay,    // over everything, in a Layer of its own
};

struct PanelEntry {
  Slot slot{};
  std::string_view name;
  int order = 0;  // within the slot
  std::unique_ptr<Panel> panel;
};

/// All registered panels, sorted by `order`.
[[nodiscard]] const std::vector<PanelEntry>& panels();
[[nodiscard]] std::vector<const PanelEntry*> shown_panels(Slot slot, const View& view);
void add_panel(PanelEntry entry);

template <class Class>
struct Registered {
  Registered(Slot slot, std::string_view name, int order) {
    add_panel({slot, name, order, std::make_unique<Class>()});
  }
};

}  // namespace zksim::gui
