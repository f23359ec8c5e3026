#include "gui/app/frame_loop.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>

#include <utility>
#include <vector>

#include "gui/draw/mirror.h"
#include "gui/draw/ui.h"
#include "gui/draw/widgets.h"
#include "gui/panels/panels.h"
#include "gui/shell/fonts.h"
#include "sim/platform/file.h"
#include "sim/platform/process.h"
#include "sim/platform/text.h"
#include "sim/scenario/writer.h"

namespace zksim::gui {
namespace {

constexpr double kSliceSeconds = 0.03;

std::string box_json(const Box& box) {
  const float scale = ImGui::GetIO().DisplayFramebufferScale.x;
  return fmt::format("[{:.1f}, {:.1f}, {:.1f}, {:.1f}]", box.left * scale, box.top * scale, box.right * scale,
                     box.bottom * scale);
}

std::string shown_json(const Shown& shown) {
  return fmt::format(R"({{"text": {}, "box": {}, "layer": {}, "isText": {}, "clipped": {}}})",
                     json_string(shown.text), box_json(shown.box), json_string(shown.layer), shown.is_text,
                     shown.clipped);
}

/// The frame just drawn as JSON, for tests and scripts: the playhead, and each text with its place in pixels.
std::string inspection_json(const View& view, Timing timing) {
  std::vector<std::string> shown;
  shown.reserve(ui().shown.size());
  for (const Shown& item : ui().shown) shown.push_back(shown_json(item));
  return fmt::format(R"({{"frame": {}, "frameMs": {:.2f}, "answerMs": {:.2f}, "still": {}, )"
                     R"( "played": {}, "event": {}, "events": {}, "kind": "{}", )"
                     R"("step": {}, "playing": {}, "lit": {}, "branch": {}, "branches": {}, "unsaved": {}, )"
                     R"("noGlyph": [{}], "shown": [)"
                     "\n{}\n]}}\n",
                     ImGui::GetFrameCount(), timing.frame_seconds * 1000, timing.answer_seconds * 1000,
                     !ui().moving && !view.playhead.playing, view.run.is_over(), view.now + 1,
                     view.records.size(), word(view.record().event.kind), view.record().step + 1,
                     view.playhead.playing, view.selection.lit.size(), view.sandbox.current() + 1,
                     view.sandbox.branches(), view.sandbox.has_unsaved_work(),
                     fmt::join(ui().fonts->missing(), ", "), fmt::join(shown, ",\n"));
}

}  // namespace

FrameLoop::FrameLoop(Window& window, App& app, std::string inspection)
    : window_{window}, app_{app}, inspection_{std::move(inspection)} {
  ui().fonts = &window.fonts();
  ui().inspecting = !inspection_.empty();
}

bool FrameLoop::frame() {
  ui().wake = kNotSoon;
  ui().moving = false;
  ui().shown.clear();
  app_.tick();
  const View view = app_.view();
  ui().theme = view.settings.theme;
  ui().language = view.language;
  apply_theme();
  const FrameInput input = window_.begin_frame(view.settings.zoom);
  ui().chord = input.chord;
  mirror().begin_frame(input.pressed);
  const double began = monotonic_seconds();
  Intent intent = screen_.draw(app_);
  window_.end_frame();
  timing_.frame_seconds = monotonic_seconds() - began;
  drop_unused_motions();
  if (!input.dropped.empty()) intent |= {&App::open, input.dropped};
  if (input.close) intent |= &App::quit;
  app_.carry_out(intent);
  return !intent.empty();
}

/// ImGui sizes and scrolls things a frame or two late, so those frames are drawn but never shown.
void FrameLoop::settled_frame() {
  constexpr int kLateFrames = 2;
  constexpr int kMostFrames = 200;  // a flood of input must not keep the picture from showing
  for (int owed = 1, drawn = 0; owed > 0 && (drawn < kMostFrames || window_.fonts().stale()); ++drawn) {
    const bool had_input = window_.input().waiting() || window_.fonts().stale();
    owed = frame() || had_input ? kLateFrames : owed - 1;
    if (window_.fonts().stale() || window_.input().waiting()) owed = kLateFrames;
  }
}

void FrameLoop::show_frame() {
  ui().now = monotonic_seconds();
  settled_frame();
  timing_.answer_seconds = monotonic_seconds() - ui().now;
  serve_window_requests();
  window_.set_title(printable(scenario_title(app_.view())) + " – zksim");
  window_.present();
  inspect();
  if (app_.view().run.is_over() || app_.view().run.is_stopped()) return;
  app_.carry_out({&App::work, kSliceSeconds});
  wake_in(0);
}

void FrameLoop::serve_window_requests() {
  if (std::exchange(app_.window_requests().toggle_full_screen, false)) window_.toggle_full_screen();
  const std::string picture = std::exchange(app_.window_requests().picture, {});
  if (picture.empty()) return;
  app_.carry_out([&](App& app) {
    window_.save_png(picture);
    app.notify({.text = tr("saved", {{"file", picture}})});
  });
  wake_in(0);
}

void FrameLoop::inspect() const {
  if (!inspection_.empty()) replace_file(inspection_, inspection_json(app_.view(), timing_));
}

}  // namespace zksim::gui
