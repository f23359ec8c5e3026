#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/data_tree.h"
#include "sim/model/pool.h"

// The model's values as Lua source, which is how scripts and properties are told of them.
namespace zksim {

/// Whether the text has the word, which is then taken to be in use.
[[nodiscard]] bool mentions(std::string_view text, std::string_view word);

/// The fields of a stat that some Lua text names. It is shown no others, so they split no histories.
class StatView {
 public:
  explicit StatView(std::string_view text);
  [[nodiscard]] std::string literal(const Stat& stat) const;
  /// If so, a search must keep those numbers as they are: not ranked, not renamed.
  [[nodiscard]] bool shows_zxids() const;
  [[nodiscard]] bool shows_sessions() const;
  [[nodiscard]] bool shows_versions() const;

 private:
  std::uint32_t fields_ = 0;
};

/// A session's id as scripts see it; 0 for none.
[[nodiscard]] inline std::int64_t session_number(SessionId session) {
  return session ? std::int64_t{session.index} + 1 : 0;
}

/// The text as a Lua string, in quotes.
[[nodiscard]] std::string lua_string_literal(std::string_view text);
/// As a key in a table: `alice`, or `["worker-1"]`.
[[nodiscard]] std::string lua_key_literal(std::string_view text);
/// The nodes' names as a Lua list, sorted.
[[nodiscard]] std::string lua_names_literal(const std::vector<PathId>& nodes, const Pool& pool);

}  // namespace zksim
