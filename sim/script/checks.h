#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "sim/model/pool.h"
#include "sim/scenario/scenario.h"
#include "sim/script/turn.h"

namespace zksim {

/// Something that a property's check asks about a state.
struct StateQuery {
  enum class Kind : std::uint8_t { Data, Children, Stat, Published, Shared };
  Kind kind{};
  PathId path;  // for the first three
  TextId name;
};
template <>
inline constexpr auto kWords<StateQuery::Kind> = words("data", "children", "stat", "published", "shared");

/// Runs the checks of a scenario's properties, each time in a new Lua state, so that a result depends on the
/// answers alone.
class Checks {
 public:
  /// Gives a Lua literal.
  using Answerer = std::function<std::string(const StateQuery&)>;

  Checks(const Scenario& scenario, Pool& pool);
  ~Checks();
  Checks(const Checks&) = delete;
  Checks& operator=(const Checks&) = delete;

  /// Throws ScriptError.
  [[nodiscard]] bool run(const Property& property, const Answerer& answer);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace zksim
