#include <fmt/format.h>

#include "gui/draw/widgets.h"
#include "gui/stage/cards.h"
#include "gui/stage/names.h"
#include "sim/explain/captions/labels.h"

namespace zksim::gui {
namespace {

/// The session that an event opens, renews or ends, if any.
SessionId affected_session(const Event& event) {
  return phase_of(event) == Phase::Session || phase_of(event) == Phase::Fault ? event.session : SessionId{};
}

/// Nothing while there is no leader to count it down.
std::optional<Millis> time_left(const View& view, SessionId session) {
  if (!view.world().sessions[session].alive) return 0;
  if (!view.world().leader) return std::nullopt;
  return std::max<Millis>(0,
                          session_deadline(view.world(), view.program.setup(), session) - view.world().now);
}

std::string timer_text(const Session& session, std::optional<Millis> left, bool attached, float width) {
  if (!session.alive) return tr("session.expired");
  if (!left) return tr("session.noLeader");
  std::string time = fmt::format("{:.1f} s", static_cast<double>(*left) / 1000);
  std::string text = tr(attached ? "session.left" : "session.detached", {{"time", time}});
  return width_of(text, Face::Small) <= width ? text : time;
}

void draw_session(const StageView& stage, SessionId id, Box row) {
  const View& view = stage.view;
  const Session& session = view.world().sessions[id];
  const Event& event = view.record().event;
  if (affected_session(event) == id) mark_changed(row.inset(0, 1), event);
  if (hovered(row)) fill(row.inset(0, 1), {Ink::Muted, 0.14F}, 5);
  const Thing thing{.kind = Thing::Kind::Session, .client = session.client};
  stage.menu.attach(row, thing);
  note_shown(thing_name(view, thing), row, false);
  explain_term(row, "sessionTimer");

  const bool attached = session.owner && view.world().connections[session.owner].open_at_server;
  const std::optional<Millis> left = time_left(view, id);
  const float part = static_cast<float>(left.value_or(session.timeout)) / static_cast<float>(session.timeout);
  const Point centre = row.take_left(30).centre();
  arc(centre, 7.5F, 1, Ink::Rule, 3.5F);
  arc(centre, 7.5F, ease(fmt::format("session {}", id.index), std::min(part, 1.F)),
      attached ? Ink::Session : Ink::Fault, 3.5F);
  if (!attached) cross(centre, 5, Ink::Fault);
  const Box name = label(Box{row}.take_left(row.width() * 0.58F), view.program.name(session.client),
                         {Face::Mono, session.alive ? Ink::Text : Ink::Fault, Align::Left, !session.alive});
  row.take_left(std::max(name.width() + 8, row.width() * 0.25F));
  label(row, timer_text(session, left, attached, row.width()), kMuted);
}

}  // namespace

void draw_sessions(const StageView& stage, ServerId server, const Box& box, std::size_t columns) {
  const std::vector<SessionId>& sessions = stage.scene.server(stage.view, server).sessions;
  const auto found = std::ranges::find(sessions, affected_session(stage.view.record().event));
  std::optional<std::size_t> focus;
  if (found != sessions.end()) focus = static_cast<std::size_t>(found - sessions.begin()) / columns;
  list("sessions", box.inset(-5, 0), (sessions.size() + columns - 1) / columns, kTableRow, focus,
       [&](std::size_t place, Box row) {
         const float width = row.width() / static_cast<float>(columns);
         for (std::size_t i = place * columns; i < std::min(sessions.size(), (place + 1) * columns); ++i) {
           draw_session(stage, sessions[i], row.take_left(width));
         }
       });
}

}  // namespace zksim::gui
