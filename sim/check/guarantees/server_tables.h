#pragma once

#include <cstddef>

#include "sim/check/guarantees/findings.h"

namespace zksim {

/// Checks that each manager's two tables agree, and hold only open connections (G13).
void audit_server_tables(const World& world, Findings& findings);
/// About how many steps that takes.
[[nodiscard]] std::size_t server_tables_size(const World& world);

}  // namespace zksim
