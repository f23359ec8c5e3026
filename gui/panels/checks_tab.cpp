#include <algorithm>

#include "gui/app/app.h"
#include "gui/draw/widgets.h"
#include "sim/check/guarantees.h"
#include "sim/report/exploration.h"

namespace zksim::gui {
namespace {

constexpr std::size_t kMostFailures = 20;

void draw_line(bool holds, std::string_view text, const Pen& pen) {
  Box row = next_row(24);
  (holds ? tick : cross)(row.take_left(22).centre() - Point{4, 0}, 10, holds ? Ink::Session : Ink::Fault);
  label(row, text, pen);
}

std::string headline(const Judgement& judgement) {
  if (!judgement.failures.empty())
    return tr("checks.failed", {{"n", judgement.failures.size() + judgement.unlisted}});
  return tr(judgement.holds() ? "checks.hold" : "checks.unfinished");
}

void draw_value(std::string_view heading, std::string_view value, Ink ink) {
  label(next_row(22), tr(heading), kMuted);
  prose(value.empty() ? "–" : value, {Face::MonoSmall, ink});
}

void draw_place(Place place) {
  if (place.line > 0) label(next_row(22), tr("checks.line", {{"n", place.line}}), kMuted);
}

Intent draw_failure(const Failure& failure) {
  next_row(10);
  prose(failure.message);
  if (failure.mismatch) {
    draw_value("checks.expected", failure.mismatch->expected, Ink::Session);
    draw_value("checks.actual", failure.mismatch->actual, Ink::Fault);
  }
  draw_place(failure.place);
  if (!failure.event || !link(tr("checks.goTo", {{"n", *failure.event + 1}}))) return {};
  return {&App::seek, *failure.event};
}

void draw_guarantees(const Judgement& judgement) {
  next_row(10);
  explain_term(label(next_row(24), tr("checks.guarantees"), kMuted), "guarantees");
  for (std::size_t i = 0; i < kWords<Guarantee>.size(); ++i) {
    const auto guarantee = static_cast<Guarantee>(i);
    const bool broken = std::ranges::any_of(
        judgement.failures, [&](const Failure& failure) { return failure.guarantee == guarantee; });
    draw_line(!broken, tr("checks." + guarantee_id(guarantee)), {Face::Small});
  }
}

/// Whether the run keeps to the scenario's expectations and properties, and to ZooKeeper's guarantees.
class ChecksTab : public Panel {
 public:
  [[nodiscard]] std::string title(const View& view) const override {
    const Judgement* judgement = view.run.judgement();
    return tr("checks") + (judgement != nullptr && !judgement->holds() ? " ×" : "");
  }

  Intent draw(const View& view) override {
    const Judgement* judgement = view.run.judgement();
    if (judgement == nullptr) {
      prose(tr("playing", {{"n", view.records.size()}}), kMuted);
      return {};
    }
    draw_line(judgement->holds(), headline(*judgement), {Face::Bold});
    prose(tr("checks.counts", {{"n", judgement->expectations}, {"m", judgement->properties}}), kMuted);
    for (const std::string& line : verdict_caveats(*judgement, view.language)) prose(line, kMuted);
    if (judgement->ending.kind == Ending::Kind::Limit || judgement->ending.kind == Ending::Kind::BadInput) {
      next_row(10);
      prose(judgement->ending.message);
      draw_place(judgement->ending.place);
    }
    Intent intent;
    for (const Failure& failure :
         std::span{judgement->failures}.first(std::min(kMostFailures, judgement->failures.size()))) {
      intent |= draw_failure(failure);
    }
    draw_guarantees(*judgement);
    return intent;
  }
};

const Registered<ChecksTab> registered_checks_tab{Slot::Tab, "checks", 40};

}  // namespace
}  // namespace zksim::gui
