
#include "sim/explain/captions/labels.h"
#include "sim/explain/chart/timeline.h"
#include "sim/platform/text.h"
#include "sim/text/wrap.h"

// What the chart draws for each event, and the words on it.
namespace zksim {
namespace {

constexpr double kColumnWidth = 0.61 * kCodeSize;
constexpr std::size_t kCountColumns = 6;  // " ×1000"

MarkLabel words_for(std::string_view key, const Event& event, const Program& program, Language language) {
  return {phrase(language, std::string{"chart."}.append(key),
                 {{"client", event.client ? name_label(program.name(event.client)) : ""},
                  {"path", event.path ? path_label(program.pool()[event.path]) : ""},
                  {"duration", duration_label(event.duration())}}),
          Typeface::Sans};
}

MarkLabel event_label(const Event& event, const Program& program, Language language) {
  using enum EventKind;
  const Pool& pool = program.pool();
  switch (event.kind) {
    case RequestSent:
      return {call_label(event, pool)};
    case ReplySent:
    case ReplyReceived:
      return {result_label(event, pool)};
    case NotificationSent:
    case NotificationReceived:
      return {watched_event_label(event.type, event.state, event.path, pool)};
    case CallbackStarted:
      return {callback_label(event, pool)};
    case CallFinished:
      return {request_label(event.op, event.path, pool).append(" ").append(word(event.code))};
    case Published:
      return {name_label(pool[event.name()]) + " = " +
              printable(shortened(pool[event.data], kLabelDataCharacters))};
    case ConnectSent:
      return words_for("connect", event, program, language);
    case SessionAttached:
    case Connected:
      return words_for("connected", event, program, language);
    case ClientFault:
    case ServerFault:
      return words_for(word(event.op), event, program, language);
    default:
      return words_for(event.reason == Reason::ToldExpired ? "expired" : word(event.kind), event, program,
                       language);
  }
}

}  // namespace

Role role_of(const Event& event) {
  using enum EventKind;
  switch (event.kind) {
    case StepStarted:
      return Role::Step;
    case RequestSent:
    case ConnectSent:
      return Role::Departure;
    case ReplyReceived:
    case NotificationReceived:
    case Connected:
      return Role::Arrival;
    case HandleEnded:
      return event.reason == Reason::ToldExpired ? Role::Arrival
             : event.reason == Reason::GaveUp    ? Role::ClientNote
                                                 : Role::Symbol;
    case RequestReceived:
    case ReplySent:
    case NotificationSent:
    case SessionAttached:
    case ConnectRefused:
    case TxnOrdered:
    case TxnApplied:
      return Role::AtServer;
    case ConnectionClosed:
      return event.reason == Reason::ReplyLost ? Role::AtServer : Role::None;
    case CallbackStarted:
      return Role::Callback;
    case CallbackEnded:
      return Role::CallbackEnd;
    case ClientFault:
    case Published:
    case CallbackThrew:
      return Role::ClientNote;
    case CallFinished:
      return is_connection_error(event.code) ? Role::ClientNote : Role::None;
    case ConnectionLost:
      return event.connection && event.reason != Reason::Closing ? Role::ClientNote : Role::None;
    case SessionExpired:
    case ServerFault:
    case LeaderElected:
      return Role::ServerNote;
    case WatchRemoved:
    case WatcherRemoved:
    case ServingStopped:
    case ServingStarted:
      return Role::Symbol;
    default:
      return Role::None;
  }
}

double room_for(const Event& event, const Program& program, bool folded) {
  const std::size_t label = columns(event_label(event, program, Language::English).text);
  return kColumnWidth * static_cast<double>(label + (folded ? kCountColumns : 0)) + 16;
}

MarkLabel mark_label(const Mark& mark, const Timeline& timeline, Language language) {
  MarkLabel label = event_label(timeline.event(mark.first), *timeline.program, language);
  if (mark.count > 1) label.text += " ×" + std::to_string(mark.count);
  if (mark.lost) label.text = phrase(language, "chart.lost", {{"label", label.text}});
  return label;
}

std::string gap_label(const Mark& gap, const Timeline& timeline, Language language) {
  const Millis passed = timeline.records[gap.last].time - timeline.records[gap.first].time;
  const Millis rounded = passed < 1000 ? passed : (passed + 50) / 100 * 100;
  return phrase(language, gap.count == 0 ? "chart.idle" : "chart.busy",
                {{"duration", duration_label(rounded)}});
}

std::string server_label(ServerId server, const Timeline& timeline, Language language) {
  return timeline.servers.size() == 1 ? phrase(language, "chart.server") : server_name(server);
}

}  // namespace zksim
