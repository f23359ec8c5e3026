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
  const auto number = static_cast<std::int32_t>(step);
  return records.first(step_begin(records, number + 1)).subspan(step_begin(records, number));
}

}  // namespace zksim
