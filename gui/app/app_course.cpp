#include "gui/app/app.h"
#include "gui/app/open_scenario.h"
#include "sim/course/wording.h"

namespace zksim::gui {

void App::begin_study(std::size_t revealed) {
  const Scenario& scenario = document_->sandbox().scenario();
  const bool asks = next_question(scenario, 0) < scenario.steps.size();
  if (!scenario.lesson && !asks && classroom_.course.find(document_->name()) == nullptr) return;
  document_->begin_study();
  show_tab("lesson");
  steer([=](Study& study) { study.reveal(revealed); }, &App::go_to_opening);
  tell_trouble();
}

void App::arrive_at(const std::string& name) {
  adopt(OpenScenario::open(name, &classroom_), &App::go_to_opening);
  begin_study();
  if (const Study* study = document_->study()) settings_.detail = detail_for(study->lesson());
}

void App::steer(const std::function<void(Study&)>& change, const Intent& arrival) {
  document_->steer(change);
  start_run(arrival);
}

void App::open_course(const std::string& folder) {
  when_saved([folder](App& app) {
    Classroom& classroom = app.classroom_;
    classroom.course = folder.empty() ? Course::bundled() : Course::in_folder(folder);
    classroom.is_bundled = folder.empty();
    app.arrive_at(classroom.gradebook.next_in(classroom.course).name());
  });
}

void App::finish_unit(Score score) {
  classroom_.gradebook.finish(document_->name(), score);
  tell_trouble();
}

void App::set_touring(bool touring) {
  classroom_.touring = touring;
  if (!touring) classroom_.gradebook.finish_tour();
}

void App::tell_trouble() {
  const std::string& error = classroom_.gradebook.error();
  if (error.empty()) return;
  notify({.text = phrase(view().language, "course.trouble", {{"trouble", error}}), .error = true});
}

}  // namespace zksim::gui
