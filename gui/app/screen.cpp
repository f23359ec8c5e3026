#include "gui/app/screen.h"

#include <imgui.h>

#include <cmath>
#include <utility>

#include "gui/app/commands.h"
#include "gui/dialogs/dialogs.h"
#include "gui/draw/widgets.h"
#include "gui/panels/panels.h"

namespace zksim::gui {
namespace {

constexpr float kGap = 10;
constexpr float kLeastStage = 190;
constexpr float kPreferredStage = 310;  // the least heights until the user drags the divider
constexpr float kPreferredChart = 152;

struct Divider {
  const char* name;
  Box box;
  ImGuiMouseCursor cursor;
  float share_at_mouse;
};

/// The setting is written only when the drag ends.
template <class Field>
Intent drag(const Divider& divider, Field Settings::*field, std::optional<float>& share) {
  const bool held = dragged(divider.name, divider.box);
  note_shown(divider.name, divider.box, false);
  if (held || hovered(divider.box)) {
    ImGui::SetMouseCursor(divider.cursor);
    fill(divider.box.inset(3.5F, 3.5F), {Ink::Register, 0.7F}, 2);
  }
  if (held) share = divider.share_at_mouse;
  if (held || !share) return {};
  return setting(field, *std::exchange(share, std::nullopt));
}

}  // namespace

Regions Screen::lay_out(const View& view) {
  Regions regions{.window = {0, 0, ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y}};
  Box rest{0, 0, std::floor(regions.window.right), std::floor(regions.window.bottom)};
  regions.top_bar = rest.take_top(46);
  regions.phases = phases_box(view, regions.top_bar);
  rest = rest.inset(12, kGap);
  regions.caption = rest.take_top(caption_.height(view, rest.width()));
  regions.transport = rest.take_bottom(44);
  rest = rest.inset(0, kGap);
  const float whole = regions.window.height();
  const float most = std::min(rest.height() * 0.41F, rest.height() - kPreferredStage);
  const float fitted =
      std::min(std::max(chart_.wanted_height(view), whole * 0.22F), std::max(most, kPreferredChart));
  const float chart = chart_share_.value_or(view.settings.chart_share.value_or(fitted / whole)) * whole;
  regions.chart = rest.take_bottom(std::round(std::max(60.F, std::min(chart, rest.height() - kLeastStage))));
  rest.take_bottom(kGap);
  regions.side =
      rest.take_right(std::round(side_share_.value_or(view.settings.side_share) * regions.window.width()));
  rest.take_right(kGap);
  regions.stage = rest;
  return regions;
}

Intent Screen::draw_dividers(const View& view) {
  const Regions& at = view.regions;
  Intent intent =
      drag({"side divider",
            {at.stage.right, at.stage.top, at.side.left, at.stage.bottom},
            ImGuiMouseCursor_ResizeEW,
            Settings::kSideShare.clamp((at.side.right - mouse().x - kGap / 2) / at.window.width())},
           &Settings::side_share, side_share_);
  return intent |=
         drag({"chart divider",
               {at.chart.left, at.stage.bottom, at.chart.right, at.chart.top},
               ImGuiMouseCursor_ResizeNS,
               Settings::kChartShare.clamp((at.chart.bottom - mouse().y - kGap / 2) / at.window.height())},
              &Settings::chart_share, chart_share_);
}

Intent Screen::draw_panels(const View& view) {
  const Regions& at = view.regions;
  const Layer layer{"window", at.window, Layer::Kind::Ground};
  fill(at.top_bar, Ink::Panel);
  for (const Box& box : {at.caption, at.stage, at.side, at.chart, at.transport})
    fill(box, Ink::Panel, kRadius);
  Intent intent = draw_top_bar(view);
  caption_.draw(view);
  intent |= stage_.draw(view, thing_menu_);
  intent |= draw_side(view);
  intent |= chart_.draw(view, thing_menu_);
  intent |= transport_.draw(view);
  intent |= thing_menu_.draw(view);
  return intent |= draw_dividers(view);
}

Intent Screen::draw(const App& app) {
  View view = app.view();
  view.regions = lay_out(view);
  Intent intent = app.dialog() ? Intent{} : pressed_command(view);
  for (const PanelEntry& entry : panels()) intent |= entry.panel->update(view);
  intent |= draw_panels(view);
  for (const PanelEntry* overlay : shown_panels(Slot::Overlay, view)) intent |= overlay->panel->draw(view);
  if (app.dialog()) intent |= draw_dialog(*app.dialog(), view);
  if (const std::optional<Notice>& notice = app.notice()) intent |= draw_notice(*notice, view);
  draw_tooltip();
  return intent;
}

}  // namespace zksim::gui
