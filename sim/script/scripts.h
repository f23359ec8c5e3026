#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/pool.h"
#include "sim/scenario/scenario.h"
#include "sim/script/literals.h"
#include "sim/script/turn.h"

namespace zksim {

/// "lock.lua:12", or for an inline script "script line 12". Line 0 is left out.
[[nodiscard]] std::string script_place(const ScriptSource& source, std::uint32_t line);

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
  [[nodiscard]] Turn tell(HistoryId history, const ScriptInput& input);
  /// The script's own global functions, in name order.
  [[nodiscard]] std::vector<std::string> functions(std::string_view client);
  [[nodiscard]] ScriptError error_at(std::uint32_t line, const std::string& message, bool limit) const;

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
