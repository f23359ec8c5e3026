#pragma once

#include <cstddef>

#include "sim/check/guarantees/findings.h"

namespace zksim {

/// G13, read off the servers' managers. It takes about `server_tables_size(world)` steps.
void audit_server_tables(const World& world, Findings& findings);
[[nodiscard]] std::size_t server_tables_size(const World& world);

}  // namespace zksim
