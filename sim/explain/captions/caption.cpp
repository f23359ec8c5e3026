#include "sim/explain/captions/caption.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "sim/explain/captions/labels.h"

namespace zksim {
namespace {

bool is_persistent(Modes modes) { return !(modes - Modes::of(WatcherMode::Standard)).empty(); }

std::string_view call_variant(const Event& event) {
  if (is_removal(event.op)) return word(event.op);
  if (event.watcher) return event.async ? "asyncWatch" : "watch";
  if (event.async) return "async";
  if (is_read(event.op)) return "read";
  return is_write(event.op) ? "write" : word(event.op);
}

std::string_view return_variant(const Event& event) {
  if (event.code == Code::Ok) return word(event.op);
  if (event.code == Code::ConnectionLoss) return "lost";
  if (event.code == Code::SessionExpired) return "expired";
  return event.op == Op::Exists && event.code == Code::NoNode ? "missing" : "failed";
}

std::string_view stored_variant(const Event& event) {
  if (event.repeat) return "again";
  return is_one_shot(event.table) ? word(event.table) : "persistent";
}

std::string_view txn_variant(const Event& event) {
  if (!event.client) return "tree";
  return event.code == Code::Ok ? word(event.op) : "failed";
}

std::string_view added_variant(const Event& event) {
  if (event.reason == Reason::CatchUp && is_persistent(event.modes)) return "CatchUpPersistent";
  if (event.reason != Reason::None) return word(event.reason);
  if (event.repeat) return "again";
  return is_persistent(event.modes) ? "modes" : "";
}

std::string_view lost_variant(const Event& event) {
  if (event.type != EventType::None) return "notification";
  if (event.op == Op::Connect) return "connect";
  return event.repeat ? "reply" : "";
}

/// Which of its kind's messages tells an event.
std::string_view variant_of(const Event& event) {
  using enum EventKind;
  switch (event.kind) {
    case StepStarted:
    case ClientFault:
      return word(event.op);
    case ServerFault:
      return event.op == Op::Lag && event.amount == 0 ? "noLag" : word(event.op);
    case Settled:
      return event.amount < 0 ? "startUp" : "";
    case CallMade:
      return call_variant(event);
    case CallReturned:
      return return_variant(event);
    case RequestSent:
      return event.watcher && !is_removal(event.op) ? "watch" : word(event.op);
    case WatcherStored:
      return stored_variant(event);
    case EventQueued:
      return event.type == EventType::None ? "state" : event.amount == 0 ? "nobody" : "";
    case CallbackStarted:
      return event.async ? "async" : event.type == EventType::None ? word(event.state) : "";
    case CallbackThrew:
      return event.watcher || event.reason != Reason::None ? word(event.reason) : "async";
    case CallbackEnded:
      return event.async ? "async" : "";
    case ConnectSent:
      return event.session ? "again" : "";
    case Connected:
    case SessionAttached:
      return event.repeat ? "again" : "";
    case Pinged:
      return event.repeat ? "" : "unanswered";
    case ConnectionLost:
      return event.connection || event.reason == Reason::ConnectTimeout ? word(event.reason) : "attempt";
    case TxnOrdered:
      return txn_variant(event);
    case NodeChanged:
      return event.op == Op::Create && event.session ? "ephemeral" : word(event.op);
    case WatchAdded:
      return added_variant(event);
    case WatchersLookedUp:
      return event.amount == 0 ? "nobody" : "";
    case WatchRemoved:
      return event.modes.empty() ? word(event.reason) : "partly";
    case MessageLost:
      return lost_variant(event);
    default:
      return word(event.reason);
  }
}

std::optional<std::string_view> find_joined(Language language,
                                            std::initializer_list<std::string_view> parts) {
  std::array<char, 96> key;  // longer than any kind and variant together
  char* end = key.data();
  for (const std::string_view part : parts) end = std::copy(part.begin(), part.end(), end);
  return find_pattern(language, {key.data(), end});
}

std::string_view pattern_of(const Event& event, Language language, std::string_view suffix) {
  const std::string_view kind = word(event.kind);
  if (const auto own = find_joined(language, {"event.", kind, ".", variant_of(event), suffix})) return *own;
  if (const auto shared = find_joined(language, {"event.", kind, suffix})) return *shared;
  throw std::logic_error{std::string{"no caption for "}.append(kind)};
}

}  // namespace

std::string_view sentence_pattern(const Event& event, Language language) {
  return pattern_of(event, language, "");
}

std::string_view lesson_pattern(const Event& event, Language language) {
  return pattern_of(event, language, ".lesson");
}

Caption caption(const Event& event, const Program& program, Language language) {
  Caption told{.method = method_of(event), .phase = phase_of(event), .detail = detail_of(event)};
  append_caption(sentence_pattern(event, language), event, program, language, told.sentence);
  append_caption(lesson_pattern(event, language), event, program, language, told.lesson);
  return told;
}

std::string step_label(const Step& step, Language language) {
  const bool is_own_call = runs_on_thread(step.op) || step.op > Op::Repeat;
  return phrase(language, std::string{"step."}.append(is_own_call ? "call" : word(step.op)),
                {{"client", name_label(step.client)},
                 {"call", call_label(step)},
                 {"server", step.server},
                 {"duration", duration_label(step.duration)},
                 {"steps", step.steps.size()},
                 {"times", step.times}});
}

}  // namespace zksim
