#include "gui/app/app.h"
#include "gui/app/open_scenario.h"
#include "gui/dialogs/dialogs.h"
#include "gui/draw/ui.h"
#include "sim/platform/file.h"

namespace zksim::gui {

void App::adopt(std::unique_ptr<OpenScenario> document, const Intent& arrival) {
  std::swap(document_, document);  // the old one must outlive its run
  notice_.reset();
  close_dialog();  // it was about the old one
  selection_.unfolded.clear();
  start_run(arrival);
  if (document_->is_file()) remember(document_->name());
}

void App::remember(const std::string& path) {
  const std::string full = absolute_path(path);
  try {
    set([&](Settings& settings) {
      std::erase(settings.recent, full);
      settings.recent.insert(settings.recent.begin(), full);
      settings.recent.resize(std::min(settings.recent.size(), Settings::kRecentFiles));
    });
  } catch (const BadInput&) {
    // Settings that cannot be written are no reason to refuse a scenario.
  }
}

void App::when_saved(const Intent& intent) {
  if (!document_->sandbox().has_unsaved_work()) return intent.carry_out(*this);
  show_dialog(unsaved_dialog(intent));
}

void App::open(const std::string& name) {
  if (is_folder(name)) return open_course(name);
  when_saved({&App::arrive_at, name});
}

void App::open_scenario(const Scenario& scenario, const std::string& name) {
  when_saved(
      [=](App& app) { app.adopt(std::make_unique<OpenScenario>(scenario, name), &App::go_to_opening); });
}

void App::reload() {
  if (!document_->is_file()) return;
  when_saved([](App& app) {
    const Study* study = app.document_->study();
    const std::optional revealed = study != nullptr ? std::optional{study->revealed()} : std::nullopt;
    const Intent place = app.same_place();
    app.adopt(OpenScenario::open(app.document_->name()), place);
    if (!revealed) return;
    app.begin_study(*revealed);
    place.carry_out(app);
  });
}

void App::save(const std::string& path) {
  document_->sandbox().save(path);
  // If this was the open file, the window already shows what it holds.
  if (is_same_file(path, document_->name())) document_->files_changed();
  remember(path);
  notify({.text = tr("saved", {{"file", path}})});
}

void App::quit() {
  when_saved([](App& app) { app.errands_.quit = true; });
}

bool App::watches_files() const { return document_->is_file(); }

bool App::check_files() {
  if (!document_->files_changed()) return false;
  if (document_->sandbox().has_unsaved_work()) {
    notify(
        {.text = tr("changedOnDisk"), .error = true, .offer = tr("command.reload"), .intent = &App::reload});
  } else {
    carry_out(&App::reload);
  }
  return true;
}

}  // namespace zksim::gui
