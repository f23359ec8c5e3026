#include "gui/panels/caption.h"

#include <cmath>

#include "gui/draw/widgets.h"
#include "gui/panels/panels.h"
#include "gui/shell/fonts.h"

namespace zksim::gui {
namespace {

constexpr Point kCaptionPadding{20, 7};
constexpr float kSentenceHeight = 28;
constexpr float kLessonHeight = 21;
constexpr float kNarrationGap = 9;
constexpr float kNarrationIndent = 78;
constexpr float kMostNarration = 3 * line_height(Face::Body);
constexpr std::size_t kNearby = 2000;  // how far to look, in records or in steps

float tallest_narration(const std::vector<Step>& steps, Language language, float width) {
  float tallest = 0;
  for (const Step& step : std::span{steps}.first(std::min(steps.size(), kNearby))) {
    if (!step.say.empty()) {
      tallest = std::max(tallest, paragraph_height(plain(narration(step.say, language)), width, Face::Body));
    }
    tallest = std::max(tallest, tallest_narration(step.steps, language, width));
  }
  return tallest;
}

/// The narration of the latest step that has any, within the current top-level step.
const Narration& narration_now(const View& view) {
  const int top = view.record().step;

  for (std::size_t back = 0; back <= std::min(view.now, kNearby); ++back) {
    const Record& record = view.records[view.now - back];
    if (record.step != top) break;
    const Step* step =
        record.event.kind == EventKind::StepStarted ? view.program.step(record.event) : nullptr;
    if (step != nullptr && !step->say.empty()) return step->say;
  }
  return view.scenario().steps[static_cast<std::size_t>(top)].say;
}

void draw_narration(const View& view, Box box) {
  line({box.left, box.bottom + kNarrationGap / 2}, {box.right, box.bottom + kNarrationGap / 2}, Ink::Rule);
  const int step = view.record().step;
  if (step < 0) return;
  label(box.take_left(kNarrationIndent).take_top(line_height(Face::Body)),
        tr("stepNumber", {{"n", step + 1}}), {Face::Bold, Ink::Muted});
  const std::string_view said = narration(narration_now(view), view.language);
  if (!said.empty()) return paragraph(box, plain(said));
  label(box.take_top(line_height(Face::Body)),
        step_label(view.scenario().steps[static_cast<std::size_t>(step)], view.language),
        {Face::Mono, Ink::Muted});
}

void draw_opening(const View& view, Box box) {
  label(box.take_top(kSentenceHeight), scenario_title(view), {Face::Caption});
  const Text said = plain(narration(view.scenario().say, view.language));
  paragraph(box.take_top(std::min(box.height(), paragraph_height(said, box.width(), Face::Body))), said);
  if (box.height() < kLessonHeight) return;
  paragraph(box, plain(tr(view.scenario().steps.empty() ? "hintEmpty" : "hint")), {Face::Body, Ink::Muted});
}

}  // namespace

float CaptionPanel::height(const View& view, float width) {
  const std::tuple key{view.revision, view.language, width};
  if (key != measured_for_) {
    const float room = width - 2 * kCaptionPadding.x;
    const float opening =
        paragraph_height(plain(narration(view.scenario().say, view.language)), room, Face::Body);
    const float tallest = tallest_narration(view.scenario().steps, view.language, room - kNarrationIndent);
    opening_height_ = std::ceil(std::min(opening, kMostNarration));
    narration_height_ = std::ceil(std::min(tallest, kMostNarration));
    if (!ui().fonts->stale()) measured_for_ = key;
  }
  const float narrated = narration_height_ > 0 ? narration_height_ + kNarrationGap : 0;
  return 2 * kCaptionPadding.y + kSentenceHeight + std::max(opening_height_, kLessonHeight + narrated);
}

void CaptionPanel::draw(const View& view) const {
  const Mirror::Part part{"caption"};
  const Caption now = caption(view.record().event, view.program, view.language);
  fill(Box{view.regions.caption}.take_left(5), now.phase == Phase::None ? Ink::Muted : ink_of(now.phase),
       2.5F);
  Box box = view.regions.caption.inset(kCaptionPadding.x, kCaptionPadding.y);
  if (view.now == step_last(view.records, -1)) return draw_opening(view, box);
  if (narration_height_ > 0) {
    draw_narration(view, box.take_top(narration_height_));
    box.take_top(kNarrationGap);
  }
  box = box.with_height(kSentenceHeight + kLessonHeight);
  const Face face = width_of(now.sentence.plain, Face::Caption) <= box.width() ? Face::Caption : Face::Bold;
  paragraph(box.take_top(kSentenceHeight).with_height(line_height(face)), now.sentence, {face});
  if (width_of(now.lesson.plain, Face::Body) + width_of(now.method, Face::MonoSmall) + 20 <= box.width()) {
    tooltip(take_label(box, now.method, {Face::MonoSmall, Ink::Muted, Align::Right}), tr("method"));
  }
  paragraph(box, now.lesson, {Face::Body, Ink::Muted});
}

}  // namespace zksim::gui
