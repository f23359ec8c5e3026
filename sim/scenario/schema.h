#pragma once

#include <string>

namespace zksim {

/// The format as a JSON Schema (draft 7), for editors. The reader also checks what a schema cannot, such as
/// names.
[[nodiscard]] std::string scenario_schema();

}  // namespace zksim
