#include "sim/explain/why/links.h"

#include <fmt/format.h>

#include "sim/explain/captions/caption.h"
#include "sim/explain/captions/labels.h"

namespace zksim {
namespace {

using enum EventKind;

class LinkWriter {
 public:
  LinkWriter(const Inquiry& inquiry, const WhyAnswer& answer, std::size_t record, Language language)
      : inquiry_{inquiry},
        program_{inquiry.history().program()},
        records_{inquiry.history().records()},
        answer_{answer},
        record_{record},
        event_{records_[record].event},
        language_{language} {}

  [[nodiscard]] ChainLink link() const {
    const std::string time = time_label(records_[record_].time);
    const std::string fact = detail();
    const bool is_write = event_.kind == NodeChanged || event_.kind == ChangeOrdered;
    return {record_, event_.kind == NodeChanged ? whom_it_found() : sentence(),
            fact.empty() ? time : fact + " · " + time, is_write ? Phase::Trigger : phase_of(event_)};
  }

 private:
  /// A message's key is the event's kind, and what tells its cases apart.
  [[nodiscard]] std::string_view which() const {
    switch (event_.kind) {  // clang-format off
      case ClientFault: case ServerFault: return word(event_.op);
      case WatchAdded: case WatchRemoved: case WatcherRemoved: case NotificationSent: case HandleEnded:
        return word(event_.reason);
      case WatcherStored: return record_ < answer_.write || answer_.fate < Fate::TooLate ? "before"
                                 : answer_.fate == Fate::TooLate ? "after" : answer_.fate == Fate::Spent ? "again" : "before";
      case ChangeOrdered: return record_ == answer_.write ? "this" : "earlier";
      case CallbackStarted: return record_ == answer_.responsible && (answer_.fate == Fate::ToldLate || answer_.fate == Fate::Queued) ? "slow" : "own";
      default: return "";
    }  // clang-format on
  }

  [[nodiscard]] std::string sentence() const {
    const std::string general = fmt::format("why.link.{}", word(event_.kind));
    const std::string special = fmt::format("{}.{}", general, which());
    return phrase(language_, find_pattern(language_, special) ? special : general,
                  {{"client", event_.client ? program_.name(event_.client) : ""},
                   {"path", event_.path ? path_label(program_.pool()[event_.path]) : ""},
                   {"Server", server()},
                   {"watcher", event_.watcher ? program_.pool()[event_.watcher] : "async"},
                   {"type", word(event_.type)},
                   {"code", word(event_.code)}});
  }

  [[nodiscard]] std::string server() const {
    if (program_.setup().servers == 1 || !event_.server) return phrase(language_, "why.theServer");
    return phrase(language_, "event.server.named", {{"name", server_name(event_.server)}});
  }

  [[nodiscard]] std::string detail() const {
    switch (event_.kind) {
      case WatcherStored:
        return std::string{word(records_[inquiry_.graph().trigger(record_).value_or(record_)].event.op)};
      case WatcherNotStored:
      case CallMade:
        return std::string{word(event_.op)};
      case ChangeOrdered:
      case NodeChanged:
        return fmt::format("{} {}", word(event_.op), zxid_label(event_.zxid));
      case CallbackQueued:
      case CallbackStarted:
      case MessageLost:
        return event_.async ? "" : std::string{word(event_.type)};
      default:
        return "";
    }
  }

  [[nodiscard]] std::string whom_it_found() const {
    ClientId first;
    std::size_t others = 0;
    for (const Record& later : records_.subspan(record_ + 1)) {
      if (later.action != records_[record_].action || later.event.kind == NodeChanged) break;
      if (later.event.kind != NotificationSent || later.event.reason == Reason::CatchUp) continue;
      if (!first) first = later.event.client;
      if (later.event.client != first) ++others;
    }
    if (!first) return phrase(language_, "why.foundNobody");
    return phrase(language_, others == 0 ? "why.foundOne" : "why.foundSome",
                  {{"client", program_.name(first)}, {"n", others}});
  }

  const Inquiry& inquiry_;
  const Program& program_;
  std::span<const Record> records_;
  const WhyAnswer& answer_;
  std::size_t record_;
  const Event& event_;
  Language language_;
};

}  // namespace

ChainLink chain_link(const Inquiry& inquiry, const WhyAnswer& answer, std::size_t record, Language language) {
  return LinkWriter{inquiry, answer, record, language}.link();
}

}  // namespace zksim
