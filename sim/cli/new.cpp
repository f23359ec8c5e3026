#include <filesystem>
#include <ostream>

#include "sim/cli/command.h"
#include "sim/platform/embedded.h"
#include "sim/platform/file.h"
#include "sim/platform/text.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/schema.h"
#include "sim/scenario/syntax.h"
#include "sim/scenario/writer.h"

namespace zksim {
namespace {

const std::string kSchemaFile = "scenario.schema.json";

/// A bundled scenario as it was written, unless its script must be brought inside.
std::string copy_of(const std::string& name) {
  Source source = open_bundled(name);
  const Scenario scenario = read_scenario(source);
  return scenario.script && !scenario.script->file.empty() ? scenario_json(scenario) : std::move(source.text);
}

class NewCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {
        {.name = "FILE",
         .target = &file_,
         .help = "Where to write it; it must not exist yet (default: standard output)"},
        {.name = "--from",
         .target = &from_,
         .help = "Start from a copy of this bundled scenario",
         .value = "NAME"},
        {.name = "--schema",
         .target = &with_schema_,
         .help = "Also write " + kSchemaFile + " beside it, and point editors there"},
    };
  }

  Exit run(const Context& context) override {
    std::string text = from_.empty() ? std::string{*embedded_file("sim/cli/starter.json")} : copy_of(from_);
    if (with_schema_) text.insert(skip_blank(text, 0) + 1, "\n  \"$schema\": \"./" + kSchemaFile + "\",");
    if (file_.empty() || file_ == "-") {
      if (with_schema_) throw BadInput{"--schema needs a FILE to stand beside"};
      context.out << text;
      return Exit::Holds;
    }
    const std::filesystem::path path{file_};
    if (exists(symlink_status(path))) throw BadInput{file_, {}, "already exists, and is left as it is"};
    replace_file(file_, text);
    if (with_schema_) replace_file(path.parent_path() / kSchemaFile, scenario_schema());
    context.out << "Wrote " << printable(file_)
                << ". Play it with zksim run, and check it with zksim verify.\n";
    return Exit::Holds;
  }

 private:
  std::string file_;
  std::string from_;
  bool with_schema_ = false;
};

const Registered<NewCommand> registered_new{"new", "Write a scenario to start from"};

}  // namespace
}  // namespace zksim
