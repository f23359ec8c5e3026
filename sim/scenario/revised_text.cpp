#include "sim/scenario/revised_text.h"

#include <algorithm>
#include <utility>

#include "sim/scenario/json_editor.h"
#include "sim/scenario/writer.h"

namespace zksim {
namespace {

/// The writer leaves questions out, so here a stand-in shows whether the step has one.
std::string comparable_json(const Step& step) {
  std::string json = step_json(step);
  return step.ask ? json.insert(1, R"("ask": {},)") : json;
}

void revise_steps(JsonEditor& editor, Json list, const std::vector<Step>& before,
                  const std::vector<Step>& after) {
  std::vector<Json> items;
  for (const Json item : list.items()) items.push_back(item);
  std::vector<JsonEditor::Child> children = JsonEditor::children(list);
  for (JsonEditor::Child& child : children) child.removed = true;
  std::vector<std::string> first;
  std::vector<std::string>* added = &first;
  for (const Step& step : after) {
    const Step* written = step_at(before, step.place);
    if (written == nullptr) {
      added->push_back(step_json(step));
      continue;
    }
    const auto i = static_cast<std::size_t>(written - before.data());
    editor.change(items[i], comparable_json(*written), comparable_json(step));
    children[i].removed = false;
    added = &children[i].next;
  }
  editor.rearrange(list, first, children);
}

}  // namespace

const Step* step_at(const std::vector<Step>& steps, Place place) {
  const auto found = std::ranges::lower_bound(steps, place, {}, &Step::place);
  return found != steps.end() && found->place == place ? &*found : nullptr;
}

std::string revised_text(std::string_view text, Scenario before, Scenario after, ScriptForm script) {
  Mistakes none{"", text};
  const Document document{text, none};
  JsonEditor editor{text};
  // An empty list has no layout to follow, and is replaced with the other keys.
  if (!before.steps.empty())
    revise_steps(editor, *document.root().find("steps"), std::exchange(before.steps, {}),
                 std::exchange(after.steps, {}));
  if (script == ScriptForm::Inline) before.script.reset();
  editor.change(document.root(), scenario_json(before), scenario_json(after));
  return editor.result();
}

}  // namespace zksim
