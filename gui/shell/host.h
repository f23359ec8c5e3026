#pragma once

#include "sim/explain/palette.h"

// The window runs on a desktop or in a browser. gui/desktop and gui/web each implement Window, FontFinder,
// BackgroundSearch, the requests for files in gui/dialogs/dialogs.h, and this.
namespace zksim::gui {

#ifdef __EMSCRIPTEN__
inline constexpr bool kInBrowser = true;
#else
inline constexpr bool kInBrowser = false;
#endif

/// The theme for a user who has chosen none.
[[nodiscard]] Theme default_theme();

}  // namespace zksim::gui
