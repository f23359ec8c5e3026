#include "gui/app/panel.h"

#include <algorithm>

namespace zksim::gui {
namespace {

std::vector<PanelEntry>& entries() {
  static std::vector<PanelEntry> all;
  return all;
}

}  // namespace

const std::vector<PanelEntry>& panels() { return entries(); }

std::vector<const PanelEntry*> shown_panels(Slot slot, const View& view) {
  std::vector<const PanelEntry*> shown;
  for (const PanelEntry& entry : entries()) {
    if (entry.slot == slot && entry.panel->is_shown(view)) shown.push_back(&entry);
  }
  return shown;
}

void add_panel(PanelEntry entry) {
  const auto place = std::ranges::upper_bound(entries(), entry.order, {}, &PanelEntry::order);
  entries().insert(place, std::move(entry));
}

}  // namespace zksim::gui
