#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/pool.h"
#include "sim/scenario/scenario.h"
#include "sim/script/turn.h"

namespace zksim {

/// Whether the text has the word, which is then taken to be in use.
[[nodiscard]] bool mentions(std::string_view text, std::string_view word);

/// The fields of a stat that some Lua text names. It is shown no others, so they split no histories.
class StatView {
 public:
  explicit StatView(std::string_view text);
  [[nodiscard]] std::string literal(const Stat& stat) const;
  /// If so, a search must keep zxids, or session ids, as they are: not ranked, not renamed.
  [[nodiscard]] bool shows_zxids() const;
  [[nodiscard]] bool shows_sessions() const;

 private:
  std::uint32_t fields_ = 0;
};

/// A session's id as scripts see it; 0 for none.
[[nodiscard]] inline std::int64_t session_number(SessionId session) {
  return session ? std::int64_t{session.index} + 1 : 0;
}

/// The text as a Lua string, in quotes.
[[nodiscard]] std::string lua_string_literal(std::string_view text);
/// The nodes' names as a Lua list, sorted.
[[nodiscard]] std::string lua_names_literal(const std::vector<PathId>& nodes, const Pool& pool);

/// A scenario's script as a pure function from (history, input) to a turn. It remembers every answer, feeds a
/// live Lua state where one stands at that history, and else replays the history into a new one.
class Scripts {
 public:
  /// No function is named after one of `taken_names`, which are the scenario's own watchers.
  Scripts(const ScriptSource& source, Pool& pool, Release release, std::vector<std::string> taken_names);
  ~Scripts();
  Scripts(const Scripts&) = delete;
  Scripts& operator=(const Scripts&) = delete;

  /// These throw ScriptError.
  [[nodiscard]] HistoryId boot(std::string_view client);
  [[nodiscard]] Turn tell(HistoryId history, const Input& input);
  /// The script's own global functions, in name order.
  [[nodiscard]] std::vector<std::string> functions();

  /// For a search: from now on, histories that leave a script with the same data get the same id. It changes
  /// nothing that a script does, and costs a walk over that data for each new turn.
  void merge_histories();

  [[nodiscard]] const StatView& stats() const;
  /// Whether clients that run the same function can tell which of them they are.
  [[nodiscard]] bool knows_names() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace zksim
