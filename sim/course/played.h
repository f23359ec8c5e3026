#pragma once

#include <memory>
#include <span>

#include "sim/play/history.h"

namespace zksim {

/// The scenario's whole run. Throws BadInput if it does not finish, as nothing can be asked about it then.
[[nodiscard]] std::unique_ptr<History> played(Scenario scenario);

/// The records of one top-level step, from 0.
[[nodiscard]] std::span<const Record> records_of_step(const History& history, std::size_t step);

}  // namespace zksim
