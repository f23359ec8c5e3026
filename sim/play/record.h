#pragma once

#include <cstdint>

#include "sim/model/event.h"

namespace zksim {

/// An event of a run that is kept.
struct Record {
  Event event;
  Millis time = 0;
  std::uint32_t action = 0;  // the records of one action share it, and each follows from the first
  std::int32_t step = -1;    // the top-level step, from 0; -1 during the start-up
  friend bool operator==(const Record&, const Record&) = default;
};

}  // namespace zksim
