#pragma once

#include <string>
#include <vector>

#include "sim/platform/text.h"
#include "sim/scenario/writer.h"
#include "tests/lab.h"

namespace zksim {

using Lines = std::vector<std::string>;

inline const std::string kRunMain = R"({"client": "a", "op": "run", "function": "main"})";

/// A scenario with clients a and b, the node /n, and an inline script. `more` is further keys, each with a
/// comma after it.
inline std::string scripted(const std::string& lua, const std::string& steps = kRunMain,
                            const std::string& more = "") {
  std::string lines;
  for (const std::string_view line : split_lines(lua))
    lines += (lines.empty() ? "" : ",\n") + json_string(line);
  return R"({"tree": {"/n": "v1"}, "clients": {"a": {}, "b": {}}, )" + more + R"("script": [)" + lines +
         R"(], "steps": [)" + steps + "]}";
}

/// The values that were published, in order.
inline Lines published(const Lab& lab) {
  Lines values;
  for (const Record& record : lab.all(EventKind::Published))
    values.emplace_back(lab.history().program().pool()[record.event.data]);
  return values;
}

/// Those of a scenario that must play to its end.
inline Lines published(const std::string& lua, const std::string& steps = kRunMain,
                       const std::string& more = "") {
  return published(Lab{scripted(lua, steps, more)}.holds());
}

}  // namespace zksim
