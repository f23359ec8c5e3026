#include "sim/cli/output.h"

#include <algorithm>
#include <filesystem>

#include "sim/platform/file.h"
#include "sim/scenario/document.h"
#include "sim/scenario/source.h"
#include "sim/scenario/syntax.h"

namespace zksim {
namespace {

/// Judges by a file's first bytes, and says yes in doubt: a scenario may be broken, or start with a long
/// comment.
bool may_be_json(std::string_view start) {
  const std::size_t first = skip_blank(start, 0);
  return first == start.size() || start.find_first_of("{/", first) == first ||
         start.find("\"steps\"") != std::string_view::npos;
}

bool is_script_of(const std::string& path, const std::string& scenario) {
  if (!is_plain_file(scenario)) return false;  // a pipe can be read only once
  try {
    const Source source = open_file(scenario);
    Mistakes ignored{source.name, source.text};
    const Document document{source.text, ignored};
    const auto script = document.root().find("script");
    return script && script->is(JsonKind::String) &&
           is_same_file(path, path_beside(source, script->string()));
  } catch (const BadInput&) {
    return false;  // the command tells of that when it reads the scenario
  }
}

void refuse_to_replace(const std::string& path, OutputKind kind, const std::vector<std::string>& inputs) {
  const auto refuse_inputs = [&](auto matches) {
    if (std::any_of(inputs.begin(), inputs.end(),
                    [&](const std::string& input) { return matches(path, input); }))
      throw BadInput{path, {}, "is one of this command's inputs; --force replaces it all the same"};
  };
  refuse_inputs(is_same_file);
  const std::optional<std::string> start = read_start(path, 4096);
  if (!start) throw BadInput{path, {}, "exists already, and cannot be read; --force replaces it"};
  if (!kind.start.empty() && start->starts_with(kind.start)) return;
  refuse_inputs(is_script_of);
  const bool is_named_so =
      !kind.extension.empty() && std::filesystem::path{real_path(path)}.extension() == kind.extension;
  if (!start->empty() && (!is_named_so || may_be_json(*start)))
    throw BadInput{path, {}, "exists already; --force replaces it"};
}

}  // namespace

Option force_option(bool& target) {
  return {.name = "--force",
          .target = &target,
          .help = "Let an output replace any file, even an input or a scenario"};
}

void check_output(const std::string& path, OutputKind kind, bool force,
                  const std::vector<std::string>& inputs) {
  if (path.empty()) return;
  if (!force && is_plain_file(path)) refuse_to_replace(path, kind, inputs);
  require_writable(path);
}

}  // namespace zksim
