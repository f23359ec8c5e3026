#include "gui/stage/client_column.h"

#include <cmath>
#include <utility>

#include "gui/app/app.h"
#include "gui/draw/widgets.h"
#include "sim/explain/chart/chart.h"

namespace zksim::gui {
namespace {

constexpr float kGap = 8;
constexpr float kMostStretch = 110;
constexpr float kMargin = 1;  // keeps the outermost outlines in view
constexpr std::size_t kMostCandidates = 12;
constexpr int kPinnedOpen = 100;

bool includes(ClientRange clients, ClientId client) {
  return client && client.index >= clients.first.index && client.index - clients.first.index < clients.count;
}

bool is_unfolded(const View& view, std::uint32_t group) {
  return std::ranges::find(view.selection.unfolded, group) != view.selection.unfolded.end();
}

Highlight highlight_where(const View& view, const EventFilter& concerns) {
  if (view.selection.lit.empty()) return Highlight::Plain;
  return lit_event(view, concerns) != nullptr ? Highlight::Lit : Highlight::Dimmed;
}

}  // namespace

Highlight highlight_of(const View& view, ClientRange clients) {
  return highlight_where(view, [&](const Event& event) { return includes(clients, event.client); });
}

Highlight highlight_of(const View& view, ServerId server) {
  return highlight_where(view, [&](const Event& event) { return event.server == server; });
}

void ClientColumn::arrange(const View& view) {
  concerned_ = view.record().event.client;
  follows_ = true;
  slots_.clear();
  for (std::uint32_t group = 0; group < view.scenario().clients.size(); ++group) {
    ClientRange members = view.program.clients(view.scenario().clients[group].name);
    if (members.count >= ChartOptions{}.fold_from) {
      slots_.push_back({members});
      // A folded group is followed by one member: the one concerned, if any is.
      if (!is_unfolded(view, group))
        members = {includes(members, concerned_) ? concerned_ : members.first, 1};
    }
    for (std::uint32_t i = 0; i < members.count; ++i)
      slots_.push_back({{ClientId{members.first.index + i}, 1}});
  }
}

/// How much the client's card deserves to be shown in full.
int ClientColumn::priority(const View& view, ClientId client) const {
  if (const auto pin = pinned_.find(view.program.name(client)); pin != pinned_.end())
    return pin->second ? kPinnedOpen : -1;
  const Handle* handle = handle_of(view.world(), client);
  if (handle == nullptr) return -1;
  const bool watches =
      handle->watches.size() > 0 || handle->event_thread.busy || !handle->event_thread.waiting_events.empty();
  const bool in_focus = client == concerned_ && (watches || phase_of(view.record().event) != Phase::None);
  if (in_focus && (watches || part_of(view.record().event))) return 3;
  return watches ? 2 : (client == concerned_ ? 1 : 0);
}

void ClientColumn::choose_heights(const StageView& stage, float room) {
  std::vector<std::pair<int, CardSlot*>> candidates;
  for (CardSlot& slot : slots_) {
    slot.height = slot.clients.group ? kGroupCard : kCompactCard;
    room -= slot.height + kGap;
    const ClientId client = slot.clients.first;
    const bool likely = candidates.size() < kMostCandidates || client == concerned_ || !pinned_.empty();
    if (!slot.clients.group && likely) candidates.emplace_back(priority(stage.view, client), &slot);
  }
  std::ranges::stable_sort(candidates, std::greater{}, &std::pair<int, CardSlot*>::first);
  std::vector<CardSlot*> full;
  for (const auto& [rank, slot] : candidates) {
    if (rank < 0 || (rank < kPinnedOpen && !full.empty() && room < 0)) break;
    const float growth = full_card_height(stage, slot->clients.first) - slot->height;
    if (rank < kPinnedOpen && !full.empty() && growth > room + kGap) break;
    slot->height += growth;
    room -= growth;
    full.push_back(slot);
  }
  const float stretch =
      std::clamp(std::floor((room + kGap) / static_cast<float>(std::max<std::size_t>(full.size(), 1))), 0.F,
                 kMostStretch);
  for (CardSlot* slot : full) slot->height += stretch;
}

Intent ClientColumn::draw_slot(const StageView& stage, const Layout& layout, const CardSlot& slot, Box row) {
  const View& view = stage.view;
  const ClientId client = slot.clients.first;
  const Box card = row.take_left(layout.card_width);
  const Box band = row.take_left(layout.band_width);
  const Highlight highlight = highlight_of(view, slot.clients);
  Intent intent;
  draw_card(card, highlight);
  if (slot.clients.group) {
    const std::uint32_t group = view.program.setup().clients[client].group;
    draw_group_link(stage, slot.clients, band, layout.ends);
    draw_group(stage, slot.clients, card, is_unfolded(view, group));
    if (clicked(card)) intent = {&App::toggle_group, group};
  } else {
    const Handle* handle = handle_of(view.world(), client);
    const ServerId server = handle != nullptr && handle->server
                                ? handle->server
                                : view.program.setup().clients[client].first_server;
    draw_link(stage, client, band, layout.ends[server.index]);
    const Clip clip{card};
    draw_client(stage, client, card);
    if (clicked(Box{card}.take_top(kCardHeader).take_left(card.width() - 30))) {
      pinned_[view.program.name(client)] = slot.height <= kCompactCard;
    }
  }
  dim_card(card, highlight);
  return intent;
}

Intent ClientColumn::draw(const StageView& stage, const Layout& layout) {
  const Box& box = layout.box;
  const Pane pane{
      "clients", {box.left - 12, box.top - kMargin, box.right, box.bottom + kMargin}, Pane::Bar::Left};
  choose_heights(stage, layout.box.height());
  Intent intent;
  Box rest{box.left, free_space().top + kMargin, box.right, 0};
  const float top = rest.top;
  for (const CardSlot& slot : slots_) {
    const bool few = slots_.size() <= kMostCandidates && !slot.clients.group;
    const Box row = rest.take_top(few ? ease("card " + std::to_string(slot.clients.first.index), slot.height)
                                      : slot.height);
    rest.take_top(kGap);
    if (follows_ && !slot.clients.group && slot.clients.first == concerned_)
      scroll_to(Box{row}.take_top(slot.height));
    if (row.meets(layout.box)) intent |= draw_slot(stage, layout, slot, row);
  }
  follows_ = follows_ && ui().moving;
  end_rows_at(std::max(top, rest.top - kGap - 1));
  return intent;
}

}  // namespace zksim::gui
