#pragma once

#include <string>
#include <string_view>
#include <vector>

// What Lua's API does not tell of a function, read from its dump.
namespace zksim::lua {

/// The lines at which a function can stand in either of two calls, in order. Lua tells a thread's line but
/// not its instruction, and on any other line the one gives the other. `bytecode` is an unstripped dump.
[[nodiscard]] std::vector<int> lines_with_several_calls(std::string_view bytecode);

/// The strings that a function, or one inside it, has as values. Names of variables and fields are not among
/// them.
[[nodiscard]] std::vector<std::string> string_literals(std::string_view bytecode);

}  // namespace zksim::lua
