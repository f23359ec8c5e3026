#include "sim/course/truth.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "sim/explain/captions/labels.h"
#include "sim/play/outcomes.h"
#include "sim/scenario/values.h"

namespace zksim {
namespace {

/// To two figures, so that a few milliseconds on the wire do not spoil "1s".
Millis rounded(Millis time) {
  Millis unit = 1;
  while (time >= 100 * unit) unit *= 10;
  return (time + unit / 2) / unit * unit;
}

Outcome last_outcome(const Program& program) {
  Outcome last;
  OutcomeRecorder recorder{program, OutcomeRecorder::Steps::TopLevel,
                           [&](const Step&, std::int32_t, Outcome outcome) { last = std::move(outcome); }};
  Sink sink{&recorder};
  Player{program}.play(sink);
  return last;
}

template <class Value>
Value entry(const Boxed<ByName<Value>>& map, std::string_view key) {
  return map && map->contains(key) ? map->find(key)->second : Value{};
}

/// A value as a list of one, or an empty list if there is none.
Names entry_or_none(const ByName<std::string>& map, std::string_view key) {
  return map.contains(key) ? Names{map.find(key)->second} : Names{};
}

class Witnessed {
 public:
  Witnessed(const History& history, const Question& question)
      : program_{history.program()},
        question_{question},
        records_{records_of_step(history, program_.scenario().steps.size() - 1)},
        outcome_{last_outcome(program_)} {}

  [[nodiscard]] Callbacks truth() const {
    switch (question_.about) {  // clang-format off
      case Topic::Hears: return heard();
      case Topic::Who: return {called()};
      case Topic::Result: return {{result()}};
      case Topic::LastRead: return {entry_or_none(entry(outcome_.last_read, question_.client), question_.path)};
      case Topic::Data: return {entry_or_none(outcome_.tree.value_or(ByName<std::string>{}), question_.path)};
      case Topic::ServerWatches: return {watching()};
      case Topic::Time: return {{duration_text(rounded(records_.back().time - records_.front().time))}};
      case Topic::First: return {{first()}};
      default: return {{std::to_string(entry(outcome_.counters, word(question_.about)))}};
    }  // clang-format on
  }

 private:
  [[nodiscard]] Callbacks heard() const {
    Callbacks all = entry(outcome_.callbacks, question_.client);
    if (question_.watcher.empty()) return all;
    for (Names& together : all) {
      std::erase_if(together,
                    [&](const std::string& text) { return !text.starts_with(question_.watcher + ' '); });
    }
    return all;
  }

  [[nodiscard]] Names called() const {
    std::set<std::string> names;
    for (const Record& record : records_) {
      const Event& event = record.event;
      if (event.kind != EventKind::CallbackStarted || event.async) continue;
      const std::string& client = program_.name(event.client);
      if (question_.client.empty()) names.insert(client);
      if (question_.client == client) names.emplace(program_.pool()[event.watcher]);
    }
    return {names.begin(), names.end()};
  }

  [[nodiscard]] std::string result() const {
    if (outcome_.data) return *outcome_.data;
    if (outcome_.path) return *outcome_.path;
    if (outcome_.children) return fmt::format("[{}]", fmt::join(*outcome_.children, ", "));
    if (outcome_.code) return std::string{word(*outcome_.code)};
    refuse("this call has no result when its step has settled, so there is none to ask about");
  }

  [[nodiscard]] Names watching() const {
    std::set<std::string> clients;
    for (const std::string_view manager : kWords<Manager>) {
      const Names row = entry(Boxed{entry(outcome_.server_watches, manager)}, question_.path);
      clients.insert(row.begin(), row.end());
    }
    return {clients.begin(), clients.end()};
  }

  [[nodiscard]] std::string first() const {
    const ClientId client = program_.clients(question_.client).first;
    const std::vector<Names>& options = question_.options;
    for (const Record& record : records_) {
      if (record.event.client != client) continue;
      std::string text = happening(record.event, program_.pool());
      if (std::find(options.begin(), options.end(), Names{text}) != options.end()) return text;
    }
    refuse(R"(none of this question's options happens; write them as "w NodeDeleted /a" or "getData /a")");
  }

  [[noreturn]] void refuse(std::string message) const {
    throw BadInput{program_.scenario().source, program_.scenario().steps.back().place, std::move(message)};
  }

  const Program& program_;
  const Question& question_;
  std::span<const Record> records_;
  Outcome outcome_;
};

}  // namespace

Callbacks truth_of(const History& history, const Question& question) {
  return Witnessed{history, question}.truth();
}

std::string happening(const Event& event, const Pool& pool) {
  if (event.kind == EventKind::CallbackStarted) return callback_text(event, pool);
  return event.kind == EventKind::CallReturned ? request_label(event.op, event.path, pool) : "";
}

}  // namespace zksim
