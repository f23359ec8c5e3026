#include "sim/sandbox/original.h"
#include <tuple>
#include <utility>
#include "sim/platform/file.h"
#include "sim/platform/github_actions.h"
#include "sim/sandbox/rewrite.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/revised_text.h"

namespace zksim {

Original::Original(Source source, const Scenario& scenario) : source_{std::move(source)} {
  if (scenario.script) source_.script_text = scenario.script->text;
}

bool Original::is_at(const std::string& path) const {
  return source_.origin == Origin::File && is_plain_file(path) && is_same_file(source_.name, path);
}

bool Original::finds_script_from(const Source& copy, const std::string& file) const {
  const std::string script = path_beside(source_, file);
  return source_.origin != Origin::Bundled && is_plain_file(script) && !is_same_file(script, copy.name) &&
         is_same_file(path_beside(source_, "."), path_beside(copy, "."));
}

std::vector<Loss> Original::complete(Scenario& branch, const Scenario& written) const {
  if (hidden_steps_ > 0) {
    branch.properties = written.properties;
    add_later_steps(branch, std::span{written.steps}.last(hidden_steps_));
  }
  return carry_over(written, branch);
}

std::vector<Loss> Original::losses(Scenario branch, const std::string& path) const {
  if (!is_at(path)) return {};
  std::vector<Loss> losses = complete(branch, read_scenario(source_));
  std::erase_if(losses, [&](const Loss& loss) { return lost_.contains(loss); });
  if (read_file(path) != last_saved_.value_or(source_.text))
    losses.insert(losses.begin(), {.kind = Loss::Kind::Edits});
  return losses;
}

void Original::save(Scenario branch, const std::string& path) {
  Scenario written = read_scenario(source_);
  const std::vector<Loss> losses = complete(branch, written);
  Source copy{.name = path, .origin = Origin::File};
  const bool has_script_file = written.script && !written.script->file.empty();
  const bool inlines = has_script_file && !finds_script_from(copy, written.script->file);
  copy.text = revised_text(source_.text, std::move(written), with_expectations(std::move(branch)),
                           inlines ? ScriptForm::Inline : ScriptForm::AsWritten);
  write_scenario(copy);
  if (!is_at(path)) return;
  last_saved_ = std::move(copy.text);
  lost_ = {losses.begin(), losses.end()};
}

void write_scenario(const Source& file) {
  std::ignore = read_back(file);
  const bool may_be_log = file_type(file.name) == FileType::Special;  // such as /dev/stdout
  replace_file(file.name, may_be_log ? safe_for_ci_log(file.text) : file.text);
}

}  // namespace zksim
