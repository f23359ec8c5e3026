#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/pool.h"
#include "sim/scenario/scenario.h"
#include "sim/script/features.h"
#include "sim/script/turn.h"

namespace zksim {

/// "lock.lua:12", or for an inline script "script line 12". Line 0 is left out.
[[nodiscard]] std::string script_place(const ScriptSource& source, std::uint32_t line);

/// A scenario's script as a pure function from (history, input) to a turn. It remembers every answer, feeds a
/// live Lua state where one stands at that history, and else replays the history into a new one.
///
/// Whatever runs the script throws PlayError if that fails, and UnforeseenUse.
class Scripts {
 public:
  /// No function is named after one of `taken_names`, which are the scenario's own watchers.
  Scripts(const ScriptSource& source, Pool& pool, Release release, std::vector<std::string> taken_names,
          Features foreseen = Features::all());
  ~Scripts();
  Scripts(const Scripts&) = delete;
  Scripts& operator=(const Scripts&) = delete;

  /// Clients share their histories until the script reads `me`.
  [[nodiscard]] HistoryId boot(std::string_view client);
  /// The same history, of a script that knows its client's name.
  [[nodiscard]] HistoryId with_name(HistoryId history, std::string_view client);
  [[nodiscard]] Turn tell(HistoryId history, const ScriptInput& input);
  /// The script's own global functions, in name order.
  [[nodiscard]] std::vector<std::string> functions(std::string_view client);
  [[nodiscard]] PlayError limit_at(std::uint32_t line, const std::string& message) const;

  /// For a search: from now on, histories that leave a script with the same data get the same id. It changes
  /// nothing that a script does, and costs a walk over that data for each new turn.
  void merge_histories();
  /// Before the first turn: a list of children has no order until an input gives one. Otherwise it is sorted.
  void ask_for_orders();

  /// The names of the values that any turn so far has published, or with `shared` has updated.
  [[nodiscard]] std::vector<std::string_view> published_names(bool shared) const;
  /// The strings that are written in the script's code.
  [[nodiscard]] std::vector<std::string> string_literals();

  /// Compares these global variables with how the top of the script leaves them, after every turn so far and
  /// to come.
  void watch_globals(const std::vector<std::string>& names);
  /// The first of those that has differed.
  [[nodiscard]] const std::optional<std::string>& changed_global() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace zksim
