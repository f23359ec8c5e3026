#include "sim/course/played.h"

#include <algorithm>

namespace zksim {

std::unique_ptr<History> played(Scenario scenario) {
  auto history = std::make_unique<History>(std::make_shared<const Scenario>(std::move(scenario)));
  history->play();
  if (const auto& ending = history->ending(); ending && ending->kind != Ending::Kind::Finished) {
    throw BadInput{history->program().scenario().source, ending->place, ending->message};
  }
  return history;
}

std::span<const Record> records_of_step(const History& history, std::size_t step) {
  const auto records = history.records();
  const auto start_of = [&](std::size_t wanted) {
    return std::partition_point(records.begin(), records.end(),
                                [&](const Record& record) { return record.step < static_cast<int>(wanted); });
  };
  return {start_of(step), start_of(step + 1)};
}

}  // namespace zksim
