#include "gui/app/inspection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>

#include <vector>

#include "gui/draw/ui.h"
#include "gui/shell/fonts.h"
#include "sim/scenario/writer.h"

namespace zksim::gui {
namespace {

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

}  // namespace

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

}  // namespace zksim::gui
