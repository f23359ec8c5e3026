#pragma once

#include "gui/web/page.h"

namespace zksim::gui {

/// A web worker's side of a search. It tells the page of its progress, and returns the report.
[[nodiscard]] PageValue search_in_worker(const PageValue& message);

}  // namespace zksim::gui
