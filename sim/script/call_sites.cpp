#include "sim/script/call_sites.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <lua.hpp>
#include <map>

namespace zksim::lua {
namespace {

static_assert(LUA_VERSION_NUM == 504, "each version of Lua has a dump format of its own");

using Instruction = std::uint32_t;

struct Function {
  int first_line = 0;
  std::string_view code;
  std::string_view line_steps;           // for each instruction, from the one before
  std::map<std::size_t, int> far_lines;  // of the instructions whose step does not fit a byte
};

/// Reads what lua_dump has just written, and so checks nothing.
class Dump {
 public:
  explicit Dump(std::string_view bytecode) : rest_{bytecode} {
    constexpr std::size_t kFixedHeader = 16;
    take(kFixedHeader + sizeof(lua_Integer) + sizeof(lua_Number));
  }

  Function function() {
    skip_string();
    Function read{.first_line = static_cast<int>(number())};
    number();
    take(3);
    read.code = take(number() * sizeof(Instruction));
    for (std::size_t constants = number(); constants > 0; --constants) skip_constant();
    take(3 * number());
    for (std::size_t inner = number(); inner > 0; --inner) function();
    read.line_steps = take(number());
    for (std::size_t far = number(); far > 0; --far) {
      const std::size_t place = number();
      read.far_lines[place] = static_cast<int>(number());
    }
    for (std::size_t locals = number(); locals > 0; --locals) {
      skip_string();
      number();
      number();
    }
    for (std::size_t upvalues = number(); upvalues > 0; --upvalues) skip_string();
    return read;
  }

 private:
  std::string_view take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  unsigned byte() { return static_cast<unsigned char>(take(1).at(0)); }

  // Seven bits a byte, the highest first; the eighth marks the last.
  std::size_t number() {
    std::size_t value = 0;
    for (unsigned part = 0; part < 0x80U;) {
      part = byte();
      value = value << 7U | (part & 0x7FU);
    }
    return value;
  }

  void skip_string() { take(std::max<std::size_t>(number(), 1) - 1); }

  void skip_constant() {
    const unsigned tag = byte();
    if (tag % 16 == LUA_TSTRING) skip_string();
    if (tag % 16 == LUA_TNUMBER) take(tag == LUA_TNUMBER ? sizeof(lua_Integer) : sizeof(lua_Number));
  }

  std::string_view rest_;
};

}  // namespace

// A `for` that calls its iterator is told from any other call by its variables, so the two are counted apart.
std::vector<int> crowded_lines(std::string_view bytecode) {
  enum Opcode : std::uint8_t { Call = 68, TailCall = 69, IteratorCall = 76 };
  const Function function = Dump{bytecode}.function();
  std::map<std::pair<int, bool>, int> calls;
  int line = function.first_line;
  for (std::size_t place = 0; place < function.line_steps.size(); ++place) {
    const auto far = function.far_lines.find(place);
    line = far != function.far_lines.end() ? far->second
                                           : line + static_cast<signed char>(function.line_steps[place]);
    Instruction instruction = 0;
    std::memcpy(&instruction, function.code.data() + place * sizeof(instruction), sizeof(instruction));
    const Instruction opcode = instruction & 0x7FU;
    if (opcode == Call || opcode == TailCall || opcode == IteratorCall)
      ++calls[{line, opcode == IteratorCall}];
  }
  std::vector<int> crowded;
  for (const auto& [site, count] : calls) {
    if (count > 1) crowded.push_back(site.first);
  }
  return crowded;
}

}  // namespace zksim::lua
