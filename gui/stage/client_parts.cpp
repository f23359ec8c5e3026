#include <fmt/format.h>

#include <cmath>

#include "gui/draw/widgets.h"
#include "gui/stage/cards.h"
#include "gui/stage/names.h"
#include "sim/explain/captions/labels.h"

namespace zksim::gui {
namespace {

constexpr float kThreadRow = 26;
constexpr float kMostAir = 8;  // more for each part, when there is room
constexpr float kTablePadding = 3;
constexpr float kRunningRow = 30;
constexpr float kQueuedRow = 25;
constexpr float kEventThreadPadding = 7;
constexpr float kLeastEventThread = kRunningRow + 2 * kEventThreadPadding;

float watchers_height(const StageView& stage, ClientId client, std::size_t most_rows) {
  const HandleId handle = stage.view.world().clients[client].handle;
  const std::size_t rows = handle ? stage.scene.watchers(stage.view, handle).rows() : 0;
  return kTableRow * static_cast<float>(std::clamp<std::size_t>(rows, 1, most_rows)) + 2 * kTablePadding;
}

/// That of an older handle, for as long as it has callbacks left.
const EventThread& event_thread_of(const World& world, ClientId client) {
  for (const HandleId handle : world.clients[client].handles) {
    const EventThread& thread = world.handles[handle].event_thread;
    if (thread.busy || !thread.waiting_events.empty()) return thread;
  }
  return handle_of(world, client)->event_thread;
}

/// The wash and the name of one part; returns the room for its contents.
Box begin_part(const View& view, ClientId client, Part part, std::string_view name, Box box, float air) {
  const Event& event = view.record().event;
  if (event.client == client && part_of(event) == part) {
    mark_changed(box.inset(-7, part == Part::EventThread ? 4 : 2), event);
  }
  mark_lit(view, box.inset(-kCardPadding, 0),
           [&](const Event& lit) { return lit.client == client && part_of(lit) == part; });
  if (part != Part::Application) line({box.left, box.top}, {box.right, box.top}, Ink::Rule);
  box = box.inset(0, air / 2);
  Box heading = box.take_left(std::min(width_of("ZKWatchManager", Face::Small) + 9, box.width() * 0.4F));
  heading.take_right(6);
  explain_term(heading, name);
  label(heading.take_top(kThreadRow + (part == Part::Watchers ? 4 : 0)), name, kMuted);
  if (part == Part::EventThread)
    label(heading.take_top(8), tr("oneAtATime"), {Face::Small, {Ink::Muted, 0.7F}});
  return box;
}

void draw_application(const View& view, ClientId client, const Box& row) {
  const Thread& thread = view.world().clients[client].application;
  const Event& event = view.record().event;
  if (event.client == client && event.kind == EventKind::CallReturned && !event.on_event_thread) {
    label(row, fmt::format("{} → {}", word(event.op), result_label(event, view.pool())), kMono);
  } else if (event.client == client && part_of(event) == Part::Application) {
    label(row, call_label(event, view.pool()) + (event.async ? " async" : ""), kMono);
  } else if (thread.state == Thread::State::Blocked || thread.state == Thread::State::Returned) {
    tooltip(row, tr("waitsIn", {{"call", call_label(thread.call, view.pool())}}));
    label(row, call_label(thread.call, view.pool()), kMono);
  } else {
    const bool asleep = thread.state == Thread::State::Ready && thread.wakes > view.world().now;
    label(row, tr(thread.state == Thread::State::Waiting ? "waiting" : (asleep ? "sleeping" : "idle")),
          {Face::Mono, Ink::Muted});
  }
}

void draw_queue(const View& view, std::string_view name, std::span<const Packet> queue, Box& row) {
  explain_term(take_label(row, name, kMonoMuted, 7), name);
  if (queue.empty()) {
    take_label(row, "–", kMonoMuted, 12);
    return;
  }
  const Call& call = queue.front().call;
  const std::string op{word(call.op)};
  const float needed = chip_width(op) + (name == "outgoing" ? 90 : 0);
  const std::string text = queue.size() == 1 && needed <= row.width() ? op : std::to_string(queue.size());
  const Box box = take_chip(row, text, ink_of(request_phase(call.op, static_cast<bool>(call.watcher))));
  tooltip(box, call_label(call, view.pool()));
}

void draw_send_thread(const View& view, const Handle& handle, Box row) {
  if (handle.phase != SendPhase::Connected && handle.packets.all().empty()) {
    static constexpr auto kDoing =
        words("sleeping", "dialing", "handshaking", "", "cleaning", "ended", "ended");
    const std::string key = fmt::format("send.{}", kDoing[static_cast<std::size_t>(handle.phase)]);
    label(row, tr(key, {{"server", handle.server ? server_name(handle.server) : ""}}), kMuted);
    return;
  }
  const bool narrow = row.width() < 190;
  if (!narrow || handle.packets.has_outgoing()) draw_queue(view, "outgoing", handle.packets.outgoing(), row);
  if (!narrow || !handle.packets.has_outgoing()) draw_queue(view, "pending", handle.packets.pending(), row);
}

void draw_watchers(const StageView& stage, HandleId handle, const Box& box) {
  const Pool& pool = stage.view.pool();
  const auto table = [](std::uint8_t number) {
    const auto which = static_cast<Table>(number);
    return std::string{which == Table::PersistentRecursive ? "recursive" : word(which)};
  };
  stage.scene.watchers(stage.view, handle)
      .draw(fmt::format("watchers {}", handle.index).c_str(), box.inset(0, kTablePadding),
            {.table = table,
             .key = [&](std::uint32_t path) { return pool[PathId{path}]; },
             .value = [&](std::uint32_t watcher) { return name_label(pool[WatcherId{watcher}]); }});
}

void draw_running(const View& view, const EventThread& thread, const Box& box) {
  fill(box, {Ink::CallBack, 0.14F}, 6);
  const Reaction* reaction = thread.running.watcher ? view.program.reaction(thread.running.watcher) : nullptr;
  if (reaction != nullptr && reaction->takes > 0) {
    const float part =
        static_cast<float>(view.world().now - thread.started) / static_cast<float>(reaction->takes);
    fill(Box{box}.take_left(box.width() * part), {Ink::CallBack, 0.22F}, 6);
  }
  outline(box, Ink::CallBack, 6, 1.5F);
  Box inside = box.inset(6, 0);
  arrowhead(inside.take_left(14).centre() - Point{1, 0}, 8, Towards::Right, Ink::CallBack);
  label(inside, callback_name(view, thread.running), {Face::MonoSmall});
}

void draw_event_thread(const View& view, const EventThread& thread, Box box) {
  const Fifo<Callback>& queue = thread.waiting_events;
  if (thread.busy) draw_running(view, thread, box.take_top(kRunningRow));
  if (!thread.busy && queue.empty())
    label(box.take_top(13), tr(thread.ended ? "ended" : "idle"), {Face::Mono, Ink::Muted});
  if (thread.busy && thread.thread.state == Thread::State::Blocked &&
      box.height() >= kQueuedRow * (queue.empty() ? 0.8F : 1.8F)) {
    label(box.take_top(kQueuedRow * 0.8F), "↳ " + call_label(thread.thread.call, view.pool()), kMonoMuted);
  }
  const auto room = static_cast<std::size_t>(std::max(0.F, box.height() + 1) / kQueuedRow);
  for (std::size_t place = 0; place < std::min(room, queue.size()); ++place) {
    Box row = box.take_top(kQueuedRow).take_bottom(kQueuedRow - 3);
    fill(row, Ink::Ground, 6);
    outline(row, Ink::Rule, 6);
    row = row.inset(7, 0);
    if (place + 1 == room && room < queue.size()) {
      take_label(row, fmt::format("+{}", queue.size() - room), {Face::MonoSmall, Ink::CallBack, Align::Right},
                 6);
    }
    label(row, fmt::format("{} {}", place + 1, callback_name(view, queue[place])), kMonoMuted);
  }
}

float event_thread_height(const World& world, ClientId client) {
  const bool queued = handle_of(world, client) != nullptr && event_thread_of(world, client).busy &&
                      !event_thread_of(world, client).waiting_events.empty();
  return kLeastEventThread + (queued ? kQueuedRow : 0);
}

}  // namespace

float full_card_height(const StageView& stage, ClientId client) {
  return kCardHeader + 2 * kThreadRow + watchers_height(stage, client, 3) +
         event_thread_height(stage.view.world(), client);
}

void draw_client_parts(const StageView& stage, ClientId client, Box box) {
  const View& view = stage.view;
  const Handle* handle = handle_of(view.world(), client);
  if (handle == nullptr) return;
  const float spare = std::max(0.F, box.height() + kCardHeader - full_card_height(stage, client));
  const float air = std::min(kMostAir, 2 * std::floor(spare / 14));
  const auto part = [&](Part which, std::string_view name, float height) {
    return begin_part(view, client, which, name, box.take_top(height + air), air);
  };
  draw_application(view, client, part(Part::Application, "Application", kThreadRow));
  draw_send_thread(view, *handle, part(Part::SendThread, "SendThread", kThreadRow));
  const auto rows = 3 + static_cast<std::size_t>((spare - 4 * air) / kTableRow);
  draw_watchers(stage, view.world().clients[client].handle,
                part(Part::Watchers, "ZKWatchManager", watchers_height(stage, client, rows)));
  const Box callbacks =
      part(Part::EventThread, "EventThread", std::max(box.height() - air, kLeastEventThread));
  draw_event_thread(view, event_thread_of(view.world(), client), callbacks.inset(0, kEventThreadPadding));
}

}  // namespace zksim::gui
