#include "gui/panels/script_status.h"

#include <algorithm>
#include <cmath>

#include "gui/draw/widgets.h"
#include "sim/platform/text.h"

namespace zksim::gui {
namespace {

using Stage = ScriptThread::Stage;

constexpr float kRowHeight = 21;
constexpr std::size_t kTooltipCharacters = 400;
constexpr auto kStages = words("", "calling", "running", "sleeping", "waiting", "choosing");

// The changes of one transaction are told one by one, but no property ever sees a part of them.
std::size_t end_of_changes(const View& view) {
  std::size_t last = view.now;
  const auto is_change = [&](std::size_t at) {
    return at < view.records.size() && view.records[at].event.kind == EventKind::ChangeOrdered;
  };
  while (is_change(last) && is_change(last + 1)) ++last;
  return last;
}

}  // namespace

void ScriptStatus::update(const View& view) {
  if (properties_ && revision_ == view.revision && now_ == view.now && language_ == view.language) return;
  if (!properties_ || revision_ != view.revision) {
    properties_ = std::make_unique<Properties>(view.program);
    most_rows_ = view.scenario().properties.size() + view.state.processes.size();
  }
  revision_ = view.revision;
  now_ = view.now;
  language_ = view.language;
  rows_.clear();
  marks_.clear();
  const std::size_t judged = end_of_changes(view);
  const std::optional<State> later =
      judged > view.now ? std::optional{view.run.history().state_at(judged)} : std::nullopt;
  for (std::size_t i = 0; i < view.scenario().properties.size(); ++i)
    add_property(view, i, later ? *later : view.state);
  add_values(view, {});
  for (const ClientId client : view.state.processes.ids()) {
    add_threads(view, client);
    add_values(view, client);
  }
  if (!marks_.empty() && !marks_.contains(focus_)) focus_ = marks_.begin()->first;
  most_rows_ = std::max(most_rows_, rows_.size());
}

void ScriptStatus::add_property(const View& view, std::size_t index, const State& state) {
  const Property& property = view.scenario().properties[index];
  Row row{.sign = Sign::Open, .ink = Ink::Muted, .name = std::string{narration(property.name, language_)}};
  std::string status = "notYet";
  try {
    const bool binds = property.quantifier != Quantifier::Sometimes && properties_->applies(index, state);
    if (state.top_level_step() >= 0 || state.finished) {
      const bool holds = properties_->holds(index, state);
      status = holds ? binds ? "holds" : "soNow" : binds ? "broken" : "notNow";
      row.sign = holds ? Sign::Holds : binds ? Sign::Broken : Sign::Open;
      if (binds) row.ink = holds ? Ink::Session : Ink::Fault;
      row.tooltip = "\n" + properties_->evidence(index, state);
    }
  } catch (const PlayError& error) {
    // A `finally` may well read what is not there yet.
    if (properties_->applies(index, state)) row = {.sign = Sign::Broken, .ink = Ink::Fault, .name = row.name};
    status = "faulty";
    row.tooltip = std::string{"\n"} + error.what();
  }
  row.detail = phrase(language_, "code." + std::string{word(property.quantifier)});
  row.tooltip = phrase(language_, "code." + status, {{"name", row.name}}) + row.tooltip;
  rows_.push_back(std::move(row));
}

void ScriptStatus::add_threads(const View& view, ClientId client) {
  const Event& event = view.record().event;
  for (const ScriptThread& thread : view.state.processes[client].threads) {
    if (thread.stage == Stage::Free || thread.line == 0) continue;
    const Ink ink = thread.handle ? Ink::CallBack : Ink::Text;
    const std::string name = phrase(language_, thread.handle ? "code.eventThread" : "code.application",
                                    {{"client", view.program.name(client)}});
    const std::string_view stage =
        view.world().clients[client].paused ? "paused" : kStages[static_cast<std::size_t>(thread.stage)];
    rows_.push_back({Sign::Thread, ink, name,
                     phrase(language_, "code." + std::string{stage}, {{"line", thread.line}}), "",
                     thread.line});
    Mark& mark = marks_.try_emplace(thread.line, Mark{.ink = ink}).first->second;
    if (mark.threads.size() < kTooltipCharacters) mark.threads += (mark.threads.empty() ? "" : "\n") + name;
    if (event.client == client &&
        (event.on_event_thread == static_cast<bool>(thread.handle) || !marks_.contains(focus_)))
      focus_ = thread.line;
  }
}

void ScriptStatus::add_values(const View& view, ClientId client) {
  for (const Published& entry : published_by(view.state, client)) {
    const std::string owner = client ? view.program.name(client) : phrase(language_, "code.shared");
    rows_.push_back({.name = std::string{view.pool()[entry.name]} + " = " +
                             shortened(view.pool()[entry.value], kTooltipCharacters),
                     .detail = owner});
  }
}

float ScriptStatus::height(float most) const {
  return kRowHeight * std::min(static_cast<float>(most_rows_), std::floor(most / kRowHeight));
}

const ScriptStatus::Mark* ScriptStatus::mark(std::uint32_t line) const {
  const auto found = marks_.find(line);
  return found != marks_.end() ? &found->second : nullptr;
}

void ScriptStatus::draw(const Box& box) {
  if (!rows_.empty())
    list("status", box, rows_.size(), kRowHeight, {},
         [&](std::size_t place, Box row) { draw_row(rows_[place], row); });
}

void ScriptStatus::draw_row(const Row& row, Box box) {
  if (row.sign == Sign::Thread && selectable(box)) focus_ = row.line;
  const Box whole = box;
  const Point sign = box.take_left(18).centre() - Point{2, 0};
  if (row.sign == Sign::Holds) tick(sign, 10, row.ink);
  if (row.sign == Sign::Broken) cross(sign, 9, row.ink);
  if (row.sign == Sign::Open) arc(sign, 4, 1, row.ink, 1.5F);
  if (row.sign == Sign::Thread) arrowhead(sign, 8, Towards::Right, row.ink);
  label(box.take_right(std::min(box.width() / 2, width_of(row.detail, Face::Small) + 8)), row.detail,
        {Face::Small, Ink::Muted, Align::Right});
  label(box, row.name,
        {row.sign == Sign::None ? Face::MonoSmall : Face::Small,
         row.sign == Sign::Broken ? Ink::Fault : Ink::Text});
  if (!row.tooltip.empty()) tooltip(whole, row.tooltip);
}

}  // namespace zksim::gui
