#include "gui/panels/panels.h"

#include <array>
#include <cmath>
#include <filesystem>

#include "gui/app/app.h"
#include "gui/app/commands.h"
#include "gui/draw/menu.h"
#include "gui/draw/widgets.h"
#include "sim/explain/captions/labels.h"

namespace zksim::gui {
namespace {

constexpr std::array kPhases{Phase::Register, Phase::Trigger, Phase::Remove, Phase::CallBack};
constexpr float kMargin = 10;
constexpr float kLogoWidth = 66;
constexpr float kNamedPhase = 108;
constexpr float kBarePhase = 38;
constexpr float kLeastTitle = 120;

/// "English · 中文"
std::string language_names() {
  std::string names;
  for (const LanguageTraits& row : kLanguages) names.append(names.empty() ? "" : " · ").append(row.name);
  return names;
}

float languages_width() { return width_of(language_names(), Face::Body) + 18; }

float menus_width(Slot slot, const View& view) {
  float width = 0;
  for (const PanelEntry* menu : shown_panels(slot, view))
    width += menu_button_width(menu->panel->title(view));
  return width;
}

/// The logo makes way where the menus would leave no room for the phases and some of the title.
float logo_width(const View& view) {
  const float rest = 3 * kMargin + menus_width(Slot::LeftMenu, view) + 4 * kBarePhase +
                     menus_width(Slot::RightMenu, view) + languages_width();
  return view.regions.window.width() - rest >= kLogoWidth + 3 * kMargin ? kLogoWidth : 0;
}

Intent draw_menus(Slot slot, const View& view, Box row) {
  Intent intent;
  for (const PanelEntry* entry : shown_panels(slot, view)) {
    const std::string title = entry->panel->title(view);
    const Box box = row.take_left(menu_button_width(title));
    if (const PopupMenu menu{std::string{entry->name}.c_str(), menu_button(box, title), box}) {
      intent |= entry->panel->draw(view);
    }
  }
  return intent;
}

/// The next event of the phase, round the end of the run if need be.
Intent seek_phase(const View& view, Phase phase) {
  for (std::size_t ahead = 1; ahead <= view.records.size(); ++ahead) {
    const std::size_t place = (view.now + ahead) % view.records.size();
    const Event& event = view.records[place].event;
    if (phase_of(event) == phase && is_told_at(Detail::Normal, event)) return {&App::seek, place};
  }
  return {};
}

Intent draw_phase(const View& view, Phase phase, const Box& box) {
  const bool current = phase_of(view.record().event) == phase;
  const Ink ink = ink_of(phase);
  const Ink on_it = current ? Ink::Panel : ink;
  const std::string name = box.width() > kBarePhase ? phase_name(phase, view.language) : "";
  chip(box, "", ink, current ? Look::Solid : Look::Tinted);
  Box inside = Box::around(box.centre(), width_of(name, Face::Bold) + (name.empty() ? 10 : 16), box.height());
  phase_mark(inside.take_left(10).centre(), 8, phase, on_it);
  label(inside, name, {Face::Bold, on_it, Align::Right});
  explain_term(box, word(phase));
  return clicked(box) ? seek_phase(view, phase) : Intent{};
}

}  // namespace

std::string scenario_title(const View& view) {
  std::string title{narration(view.scenario().title, view.language)};
  if (title.empty())
    title = view.name.empty() ? tr("newWorld") : std::filesystem::path{view.name}.filename().string();
  return view.sandbox.has_unsaved_work() ? "• " + title : title;
}

Box phases_box(const View& view, const Box& bar) {
  const float least = bar.left + kMargin + logo_width(view) + menus_width(Slot::LeftMenu, view) + kLeastTitle;
  const float most = bar.right - 2 * kMargin - languages_width() - menus_width(Slot::RightMenu, view);
  const float width = 4 * (most - least >= 4 * kNamedPhase ? kNamedPhase : kBarePhase);
  const float after_title = least - kLeastTitle + width_of(scenario_title(view), Face::Bold) + 3 * kMargin;
  const float left = std::round(std::min(most - width, std::max(bar.centre().x - width / 2, after_title)));
  return Box{left, bar.top, left + width, bar.bottom}.with_height(26);
}

Intent draw_top_bar(const View& view) {
  Box row = view.regions.top_bar.inset(kMargin, 0).with_height(kControlHeight);
  if (logo_width(view) > 0) label(row.take_left(kLogoWidth).inset(8, 0), "zksim", {Face::Title});
  Intent intent = draw_menus(Slot::LeftMenu, view, row.take_left(menus_width(Slot::LeftMenu, view)));
  const Box languages = row.take_right(languages_width());
  if (selectable(languages)) intent |= command("language").intent(view);
  label(languages, language_names(), {Face::Body, Ink::Muted, Align::Centre});
  intent |= draw_menus(Slot::RightMenu, view, row.take_right(menus_width(Slot::RightMenu, view)));
  Box phases = view.regions.phases;
  label(row.take_left(phases.left - row.left).inset(kMargin, 0), scenario_title(view), {Face::Bold});
  const float each = phases.width() / kPhases.size();
  for (const Phase phase : kPhases) intent |= draw_phase(view, phase, phases.take_left(each).inset(3, 0));
  return intent;
}

}  // namespace zksim::gui
