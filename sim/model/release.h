#pragma once

#include "sim/model/vocabulary.h"

namespace zksim {

/// All that differs between the releases.
struct Behaviour {
  bool modes_coexist;             // V1, V3, V4: else a connection has one mode a path, and removal ignores it
  bool recursive_hears_children;  // V2
  bool events_have_zxid;          // V6
  bool expires_itself;            // V9, V10: else its SendThread always ends with Closed
};

[[nodiscard]] constexpr Behaviour behaviour_of(Release release) {
  const bool recent = release == Release::V3_9_5;
  return {.modes_coexist = recent,
          .recursive_hears_children = !recent,
          .events_have_zxid = recent,
          .expires_itself = recent};
}

}  // namespace zksim
