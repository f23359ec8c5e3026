#pragma once

#include <span>
#include <string>

#include "sim/report/file_report.h"

namespace zksim {

/// One test case a file. Bad input and limits are errors; all else that does not hold is a failure.
[[nodiscard]] std::string junit_xml(std::span<const FileReport> files);

}  // namespace zksim
