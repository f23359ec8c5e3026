#include "gui/app/playhead.h"

namespace zksim::gui {

Stops::Stops(std::span<const Record> records, const Settings& settings)
    : records_{records}, detail_{settings.detail}, first_{settings.start_up ? 0 : step_last(records, -1)} {}

std::size_t Stops::next_event(std::size_t now) const {
  while (now < last() && detail_of(records_[++now].event) > detail_) {
  }
  return now;
}

std::size_t Stops::previous_event(std::size_t now) const {
  while (now > first_ && detail_of(records_[--now].event) > detail_) {
  }
  return now;
}

std::size_t Stops::next_step(std::size_t now) const {
  return step_last(records_, records_[std::min(now + 1, last())].step);
}

std::size_t Stops::previous_step(std::size_t now) const {
  return std::min(now, std::max(first_, step_last(records_, records_[now].step - 1)));
}

}  // namespace zksim::gui
