#include <filesystem>
#include <ostream>

#include "sim/cli/command.h"
#include "sim/cli/output.h"
#include "sim/platform/embedded.h"
#include "sim/platform/file.h"
#include "sim/platform/text.h"
#include "sim/scenario/document.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/schema.h"
#include "sim/scenario/syntax.h"
#include "sim/scenario/writer.h"

namespace zksim {
namespace {

const std::string kSchemaFile = "scenario.schema.json";
constexpr OutputKind kSchema{"{\n \"$schema\": \"http://json-schema.org/"};

/// A scenario as it was written, unless its script must be brought inside.
std::string copy_of(const std::string& name) {
  Source source = is_scenario_file_name(name) ? open_source(name) : open_bundled(name);
  const Scenario scenario = read_scenario(source);
  return scenario.script && !scenario.script->file.empty() ? scenario_json(scenario) : std::move(source.text);
}

void point_to_schema(std::string& text) {
  Mistakes none{"", text};
  if (Document{text, none}.root().find("$schema")) return;
  text.insert(skip_blank(text, 0) + 1, "\n  \"$schema\": \"./" + kSchemaFile + "\",");
}

class NewCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {
        {.name = "FILE", .target = &file_, .help = "Where to write it (default: standard output)"},
        {.name = "--from",
         .target = &from_,
         .help = "Start from a copy of this bundled scenario or .json file",
         .value = "NAME"},
        {.name = "--schema",
         .target = &with_schema_,
         .help = "Also write " + kSchemaFile + " beside it, and point editors there"},
        force_option(force_),
    };
  }

  Exit run(const Context& context) override {
    std::string text = from_.empty() ? std::string{*embedded_file("sim/cli/starter.json")} : copy_of(from_);
    if (with_schema_) point_to_schema(text);
    if (file_.empty() || file_ == "-") {
      if (with_schema_) throw BadInput{"--schema needs a FILE to stand beside"};
      context.out << text;
      return Exit::Holds;
    }
    const std::string schema = with_schema_ ? std::filesystem::path{file_}.replace_filename(kSchemaFile) : "";
    if (file_ == schema) throw BadInput{file_, {}, "is where --schema writes the schema"};
    check_output(file_, kScenarioOutput, force_, {from_});
    check_output(schema, kSchema, force_, {from_});
    replace_file(file_, text);
    if (with_schema_) replace_file(schema, scenario_schema());
    context.out << "Wrote " << printable(file_)
                << ". Play it with zksim run, and check it with zksim verify.\n";
    return Exit::Holds;
  }

 private:
  std::string file_;
  std::string from_;
  bool with_schema_ = false;
  bool force_ = false;
};

const RegisteredCommand<NewCommand> registered_new{"new", "Write a scenario to start from"};

}  // namespace
}  // namespace zksim
