#pragma once

#include <string_view>
#include <vector>

namespace zksim::lua {

/// The lines at which a function can stand in either of two calls, in order. Lua tells a thread's line but
/// not its instruction, and on any other line the one gives the other. `bytecode` is an unstripped dump.
[[nodiscard]] std::vector<int> crowded_lines(std::string_view bytecode);

}  // namespace zksim::lua
