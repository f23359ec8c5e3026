#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "sim/check/judge.h"
#include "sim/scenario/reader.h"
#include "tests/catch.h"

namespace zksim {

/// A scenario, played and kept.
class Lab {
 public:
  explicit Lab(const std::string& json) : history_{std::make_shared<const Scenario>(parse_scenario(json))} {
    Judge judge{history_};
    judge.play();
    judgement_ = judge.judgement();
  }

  /// Requires that it played to its end, with every `expect` and guarantee holding.
  const Lab& holds() const {
    std::string complaints = judgement_.ending.message;
    for (const Failure& failure : judgement_.failures) complaints += describe(failure);
    REQUIRE(complaints.empty());
    return *this;
  }

  /// The records of one kind after the start-up, perhaps only one client's.
  [[nodiscard]] std::vector<Record> all(EventKind kind, std::string_view client = "") const {
    const ClientId id = history_.program().clients(client).first;
    std::vector<Record> found;
    std::copy_if(history_.records().begin(), history_.records().end(), std::back_inserter(found),
                 [&](const Record& record) {
                   return record.step >= 0 && record.event.kind == kind && (!id || record.event.client == id);
                 });
    return found;
  }

  /// When a top-level step, from 0, began.
  [[nodiscard]] Millis began(int step) const {
    const auto records = history_.records();
    return std::find_if(records.begin(), records.end(),
                        [&](const Record& record) { return record.step == step; })
        ->time;
  }

  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] const Ending& ending() const { return judgement_.ending; }

 private:
  History history_;
  Judgement judgement_;
};

}  // namespace zksim
