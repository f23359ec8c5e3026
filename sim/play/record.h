#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/model/event.h"

namespace zksim {

/// An event of a run that is kept.
struct Record {
  Event event;
  Millis time = 0;
  std::uint32_t action = 0;  // the action's number; its later records follow from its first
  std::int32_t step = -1;    // the top-level step, from 0; -1 during the start-up
  friend bool operator==(const Record&, const Record&) = default;
};

/// The first record of a top-level step (-1 is the start-up), or the end of the records if it has none yet.
[[nodiscard]] inline std::size_t step_begin(std::span<const Record> records, std::int32_t step) {
  const auto is_before = [&](const Record& record) { return record.step < step; };
  return static_cast<std::size_t>(std::partition_point(records.begin(), records.end(), is_before) -
                                  records.begin());
}

}  // namespace zksim
