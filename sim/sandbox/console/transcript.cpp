#include "sim/sandbox/console/transcript.h"

#include <algorithm>
#include <utility>

#include "sim/explain/captions/caption.h"
#include "sim/platform/text.h"
#include "sim/sandbox/console/zk_cli.h"

namespace zksim {
namespace {

using Kind = ConsoleLine::Kind;

constexpr std::size_t kMostEvents = 200;  // printed for one command

}  // namespace

ConsoleLine console_line(Kind kind, std::string_view client, std::string_view text) {
  ConsoleLine line{.kind = kind, .client = std::string{client}};
  const std::size_t indent = text.starts_with('\t') ? 1 : 0;
  line.text.append(text.substr(0, indent));
  line.text.append(printable(text.substr(indent)), kind == Kind::Event ? Phase::CallBack : Phase::None);
  return line;
}

/// Collects the lines for one call of `print`.
class Transcript::Printer {
 public:
  Printer(Transcript& transcript, const History& history, Language language)
      : transcript_{transcript}, history_{history}, program_{history.program()}, language_{language} {}

  void print(std::size_t record, Zxid zxid) {
    const Event& event = history_.records()[record].event;
    if (event.kind == EventKind::CallbackStarted && !event.async) print_event(event, zxid);
    if (event.kind == EventKind::CallReturned && !event.on_event_thread) print_return(record);
    if (event.kind == EventKind::ClientFault && event.op == Op::Kill) {
      transcript_.awaited_.erase(program_.name(event.client));
    }
    // zkCli prints neither of these events, but they explain its next lines, so each gets a note.
    if ((event.kind == EventKind::Ignored || event.kind == EventKind::SessionExpired) && has_room()) {
      branches_.push_back({.kind = Kind::Note, .text = caption(event, program_, language_).sentence});
    }
  }

  std::vector<ConsoleLine> lines() && {
    if (events_ > kMostEvents) {
      branches_.push_back({.kind = Kind::Note,
                           .text = message(language_, "console.moreEvents", {{"n", events_ - kMostEvents}})});
    }
    return std::move(branches_);
  }

 private:
  bool has_room() { return ++events_ <= kMostEvents; }
  void add(Kind kind, const Event& event, std::string_view text) {
    branches_.push_back(console_line(kind, program_.name(event.client), text));
  }

  void print_event(const Event& event, Zxid zxid) {
    if (!transcript_.prints_watches(program_.name(event.client)) || !has_room()) return;
    std::string heading = "WATCHER::";
    if (event.watcher != kDefaultWatcher) heading.append(" ").append(program_.pool()[event.watcher]);
    add(Kind::Event, event, "");
    add(Kind::Event, event, heading);
    add(Kind::Event, event, "");
    add(Kind::Event, event, zk_cli::event_text(event, zxid, program_.setup(), program_.pool()));
  }

  void print_return(std::size_t record) {
    const Event& event = history_.records()[record].event;
    const auto found = transcript_.awaited_.find(program_.name(event.client));
    if (found == transcript_.awaited_.end()) return;
    Awaited& awaited = found->second;
    const ZkCliCall& call = awaited.call;
    const bool is_last = call.step.op != Op::Repeat || ++awaited.returned == call.step.steps.size();
    if (event.code != Code::Ok && !std::exchange(awaited.failed, true)) print_failure(event);
    if (!is_last) return;
    if (!awaited.failed && call.style == ZkCliCall::Style::Plain)
      print_result(event, call, result_at(record));
    if (!awaited.failed) {
      for (const std::string& path : call.listing) add(Kind::Output, event, path);
    }
    transcript_.awaited_.erase(found);
  }

  void print_failure(const Event& event) {
    add(Kind::Failure, event,
        event.op == Op::Multi  ? "Failed to delete some node(s) in the subtree!"
        : event.op == Op::Sync ? zk_cli::sync_failure_text(event.code)
                               : zk_cli::error_text(event.code, program_.pool()[event.path]));
  }

  /// Going back costs a replay, which the usual case, a command at the end of the run, can do without.
  [[nodiscard]] Result result_at(std::size_t record) const {
    const auto records = history_.records();
    const ClientId client = records[record].event.client;
    const auto replaces_result = [&](const Record& later) {
      const Event& event = later.event;
      const bool calls = event.kind == EventKind::CallMade && !event.on_event_thread;
      return event.client == client &&
             (calls || (event.kind == EventKind::ClientFault && event.op == Op::Kill));
    };
    if (std::any_of(records.begin() + static_cast<std::ptrdiff_t>(record), records.end(), replaces_result))
      return history_.state_at(record).world.clients[client].application.result;
    return history_.state().world.clients[client].application.result;
  }

  void print_result(const Event& event, const ZkCliCall& call, const Result& result) {
    Pool& pool = program_.pool();
    const PathId chroot = program_.setup().clients[event.client].chroot;
    if (event.op == Op::Create) {
      transcript_.without_data_.erase(pool[result.created]);
      if (call.without_data) transcript_.without_data_.insert(pool[result.created]);
      add(Kind::Output, event, "Created " + pool.created_path(chroot, result.created));
    } else if (event.op == Op::GetData) {
      const bool is_null = result.data == kEmptyText && result.stat.version == 0 &&
                           transcript_.without_data_.contains(pool[pool.to_server(chroot, event.path)]);
      add(Kind::Output, event, is_null ? "null" : pool[result.data]);
    } else if (event.op == Op::GetChildren) {
      Names names;
      for (const PathId child : *result.children) names.emplace_back(pool.name(child));
      add(Kind::Output, event, zk_cli::list_text(std::move(names)));
    } else if (event.op == Op::Sync) {
      add(Kind::Output, event, "Sync is OK");
    }
    if (call.with_stat) print_stat(event, result);
  }

  void print_stat(const Event& event, const Result& result) {
    const auto time_of = [&](Zxid zxid) {
      return transcript_.reading_.txn_times[static_cast<std::size_t>(zxid)];
    };
    for (const std::string& line : zk_cli::stat_lines(result.stat, time_of)) add(Kind::Output, event, line);
  }

  Transcript& transcript_;
  const History& history_;
  const Program& program_;
  Language language_;
  std::vector<ConsoleLine> branches_;
  std::size_t events_ = 0;
};

void Transcript::await(const std::string& client, ZkCliCall call) { awaited_[client] = {std::move(call)}; }

void Transcript::print_watches(const std::string& client, bool on) {
  if (on) {
    silenced_.erase(client);
  } else {
    silenced_.insert(client);
  }
}

std::vector<ConsoleLine> Transcript::print(const std::shared_ptr<History>& history, std::size_t first,
                                           std::size_t last, Language language) {
  if (reading_.history.lock() != history || reading_.records > first) reading_ = {.history = history};
  Printer printer{*this, *history, language};
  for (; reading_.records <= last; ++reading_.records) {
    const Zxid zxid = read(history->records()[reading_.records]);
    if (reading_.records >= first) printer.print(reading_.records, zxid);
  }
  return std::move(printer).lines();
}

Zxid Transcript::read(const Record& record) {
  const Event& event = record.event;
  if (event.kind == EventKind::TxnOrdered) {
    reading_.txn_times.resize(static_cast<std::size_t>(event.zxid) + 1, record.time);
  } else if (event.kind == EventKind::NotificationReceived) {
    reading_.notified = event.zxid;
  } else if (event.kind == EventKind::CallbackQueued) {
    const bool is_about_node = is_node_event(event.type);
    reading_.queued.grow_to(event.handle).push(is_about_node ? reading_.notified : Zxid::None);
  } else if (event.kind == EventKind::CallbackStarted && !event.async) {
    return reading_.queued[event.handle].pop();
  }
  return Zxid::None;
}

}  // namespace zksim
