#include "gui/web/address.h"

#include "gui/app/open_scenario.h"
#include "gui/draw/ui.h"
#include "sim/platform/file.h"
#include "sim/scenario/link.h"

namespace zksim::gui {
namespace {

constexpr const char* kNewWorld = "#new";

/// "lessons/one-shot" for "scenarios/lessons/one-shot.json".
std::string short_name(const std::string& bundled) {
  const std::size_t start = bundled.find('/') + 1;
  return bundled.substr(start, bundled.rfind('.') - start);
}

}  // namespace

std::string fragment_of(const App& app) {
  const OpenScenario& document = app.document();
  if (!document.link().empty()) return document.link();
  if (document.name().empty()) return kNewWorld;
  return "#" + (document.is_file() ? document.name() : short_name(document.name()));
}

void open_fragment(App& app, const std::string& fragment) {
  if (is_shared_link(fragment)) return app.open(fragment);
  if (fragment == kNewWorld) return app.open_scenario(empty_world(), "");
  const Classroom& classroom = app.view().classroom;
  if (fragment.size() <= 1) return app.open(classroom.gradebook.next_in(classroom.course).name());
  // An address may come from a stranger, so it opens only what the user could have picked.
  const std::string name = fragment.substr(1);
  if (!is_scenario_file_name(name)) return app.open(short_name(open_bundled(name).name));
  if (!is_plain_file(name) || !is_inside(name, ".")) throw BadInput{tr("fileNotKept", {{"file", name}})};
  app.open(name);
}

}  // namespace zksim::gui
