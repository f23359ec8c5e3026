#pragma once

#include <functional>
#include <memory>
#include <string>

#include "gui/app/panel.h"

namespace zksim::gui {

/// A panel for App::show_dialog. It has a title and a height, and is closed by Esc or App::close_dialog.
class Dialog : public Panel {
 protected:
  static constexpr float kButtonRow = 46;

  /// Closes the dialog, then does the rest.
  [[nodiscard]] static Intent closing(const Intent& then = {});
};

[[nodiscard]] Intent draw_dialog(Panel& dialog, const View& view);

using PathIntent = std::function<Intent(const std::string& path)>;

[[nodiscard]] std::shared_ptr<Panel> open_dialog(const View& view);
/// Asks for a scenario's file.
[[nodiscard]] std::shared_ptr<Panel> pick_dialog(const View& view, std::string title, PathIntent use);
/// Asks where to write a file with that extension (".svg"), and makes sure before replacing one.
[[nodiscard]] std::shared_ptr<Panel> write_dialog(const View& view, std::string title, std::string extension,
                                                  PathIntent write);
/// Saves the branch on show.
[[nodiscard]] std::shared_ptr<Panel> save_dialog(const View& view, const Intent& then);
[[nodiscard]] std::shared_ptr<Panel> unsaved_dialog(Intent then);
/// Asks for the parts of a step that the offer leaves open, then acts.
[[nodiscard]] std::shared_ptr<Panel> step_dialog(Offer offer);
[[nodiscard]] std::shared_ptr<Panel> compare_dialog(const View& view, std::size_t other_branch);
[[nodiscard]] std::shared_ptr<Panel> shortcuts_dialog();

/// "1 · the scenario as opened", "2 · cut alice's link at 0.012 s".
[[nodiscard]] std::string branch_name(const View& view, std::size_t branch);

}  // namespace zksim::gui
