#include "gui/panels/why_parts.h"

#include <algorithm>

#include "gui/app/app.h"
#include "gui/draw/widgets.h"
#include "sim/explain/captions/caption.h"

namespace zksim::gui {
namespace {

constexpr float kMarkWidth = 24;
constexpr float kPadding = 10;
constexpr std::size_t kMostChips = 12;

Ink ink_or_muted(Phase phase) { return phase == Phase::None ? Ink::Muted : ink_of(phase); }

/// A phase's mark and its words, over a second line if there is one. True if it was clicked.
bool draw_entry(Phase phase, const Text& text, std::string_view detail, bool current, bool goes_on) {
  const Face face = detail.empty() ? Face::Small : Face::Body;
  const float height = paragraph_height(text, free_space().width() - kMarkWidth, face);
  Box box = next_row(height + (detail.empty() ? 0 : line_height(Face::Small)) + 6);
  const bool chosen = selectable(box, current);
  box.take_top(3);
  const Point mark{box.take_left(kMarkWidth).centre().x - 2, box.top + line_height(face) / 2};
  if (goes_on) line(mark + Point{0, 9}, {mark.x, box.bottom + 4}, Ink::Rule, 2);
  phase_mark(mark, 10, phase, ink_or_muted(phase));
  paragraph(box.take_top(height), text, {face});
  if (!detail.empty()) label(box.take_top(line_height(Face::Small)), detail, kMuted);
  return chosen;
}

using Chip = std::pair<ClientId, Fate>;

std::vector<Chip> chips_that_fit(const View& view, float width, std::span<const FateGroup> groups,
                                 const WhyAnswer& answer) {
  std::vector<Chip> chips;
  const auto add = [&](ClientId client, Fate fate) {
    const float needed = chip_width(view.program.name(client)) + 5;
    if (!chips.empty() && needed > width) return;
    chips.emplace_back(client, fate);
    width -= needed;
  };
  add(answer.client, answer.fate);
  for (std::size_t rank = 0; rank < kMostChips; ++rank) {
    for (const FateGroup& group : groups) {
      if (rank < group.clients.size() && group.clients[rank] != answer.client)
        add(group.clients[rank], group.fate);
    }
  }
  std::ranges::sort(chips);
  return chips;
}

}  // namespace

bool draw_arrow(const Box& box, Towards direction, std::string_view name, bool enabled) {
  arrowhead(box.centre(), 9, direction, {Ink::Muted, enabled ? 1 : 0.3F});
  return enabled && hot_spot(box, name);
}

ClientId draw_client_chips(const View& view, Box row, std::span<const FateGroup> groups,
                           const WhyAnswer& answer) {
  ClientId chosen;
  for (const auto& [client, fate] : chips_that_fit(view, row.width(), groups, answer)) {
    const Box box = take_chip(row, view.program.name(client), ink_or_muted(fate_phase(fate)),
                              client == answer.client ? Look::Solid : Look::Tinted);
    tooltip(box, fate_label(fate, view.language));
    if (clicked(box)) chosen = client;
  }
  return chosen;
}

std::optional<std::size_t> draw_chain(std::span<const ChainLink> chain, std::size_t now) {
  std::optional<std::size_t> chosen;
  for (const ChainLink& link : chain) {
    if (draw_entry(link.phase, plain(link.text), link.detail, link.record == now, &link != &chain.back()))
      chosen = link.record;
  }
  return chosen;
}

bool draw_card(const Text& text, std::string_view action) {
  const float width = free_space().width() - 2 * kPadding;
  const float text_height = paragraph_height(text, width, Face::Small);
  const float action_height = action.empty() ? 0 : paragraph_height(plain(action), width, Face::Bold) + 4;
  next_row(4);
  const Box card = next_row(text_height + action_height + 2 * kPadding).inset(1, 0);
  next_row(6);
  fill(card, Ink::Ground, kRadius);
  outline(card, Ink::Rule, kRadius);
  Box inside = card.inset(kPadding - 1, kPadding);
  paragraph(inside.take_top(text_height), text, {Face::Small});
  if (action.empty()) return false;
  inside.take_top(4);
  paragraph(inside, plain(action), {Face::Bold, {Ink::Register, hovered(inside) ? 0.75F : 1}});
  return clicked(inside);
}

Intent draw_related(const View& view, std::string_view heading, std::span<const std::size_t> records) {
  Intent intent;
  if (!records.empty()) label(next_row(28), phrase(view.language, heading), {Face::Bold});
  for (const std::size_t record : records) {
    const Caption words = caption(view.records[record].event, view.program, view.language);
    if (draw_entry(words.phase, words.sentence, "", record == view.now, record != records.back()))
      intent |= {&App::seek, record};
  }
  return intent;
}

}  // namespace zksim::gui
