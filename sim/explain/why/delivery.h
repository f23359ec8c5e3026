#pragma once

#include <optional>
#include <vector>

#include "sim/explain/why/index.h"
#include "sim/explain/why/why.h"

namespace zksim {

/// What became of a write for a client, and why. `chain` is in any order, and may hold kNotYet.
struct Diagnosis {
  Fate fate{};
  std::size_t responsible = 0;
  std::vector<std::size_t> chain;
  CatchUp catch_up{};
};

/// How far a notification has come.
struct Delivery {
  std::optional<Diagnosis> diagnosis;  // none if it was lost, or found no watcher
  std::size_t lost = kNotYet;          // its MessageLost
};

/// Follows a NotificationSent up to `moment`.
[[nodiscard]] Delivery follow_notification(const WhyIndex& index, std::size_t sent, std::size_t moment);

/// A diagnosis if the handle or its session has ended by `moment`, or else nothing.
[[nodiscard]] std::optional<Diagnosis> end_of_handle(const WhyIndex& index, HandleId handle,
                                                     std::size_t moment);

/// The fault, if any, behind the loss of a message, a connection or a session.
[[nodiscard]] std::size_t fault_behind(const WhyIndex& index, std::size_t loss);

}  // namespace zksim
