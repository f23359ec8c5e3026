#pragma once

#include <string>

#include "gui/app/app.h"

// The fragment of the page's address, which names the open scenario: "#lessons/one-shot" for a bundled one,
// "#week1/intro.json" for a file, "#new" for a new world, or a shared link's.
namespace zksim::gui {

[[nodiscard]] std::string fragment_of(const App& app);
/// An empty fragment opens the course's next lesson. Throws BadInput.
void open_fragment(App& app, const std::string& fragment);

}  // namespace zksim::gui
