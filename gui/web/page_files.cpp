#include <utility>

#include "gui/app/app.h"
#include "gui/dialogs/dialogs.h"
#include "gui/web/page.h"

// The page copies the files that the user picks into a file system in memory, and downloads what is written
// there.
namespace zksim::gui {

Intent ask_for_scenario(const View& /*view*/) {
  return [](App&) { ask_page("pickFiles", {false}); };
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a desktop's dialog keeps the title
Intent ask_for_course(const View& /*view*/, std::string /*title*/) {
  return [](App&) { ask_page("pickFiles", {true}); };
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): likewise
Intent ask_to_write(const View& /*view*/, std::string /*title*/, const std::string& name, PathIntent write) {
  return [name, write = std::move(write)](App& app) {
    app.close_dialog();
    write(ask_page("planDownload", {name})).carry_out(app);
  };
}

}  // namespace zksim::gui
