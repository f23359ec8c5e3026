#include "sim/scenario/schema.h"

#include <ostream>

#include "sim/cli/command.h"

namespace zksim {
namespace {

class SchemaCommand : public Command {
 public:
  Exit run(const Context& context) override {
    context.out << scenario_schema();
    return Exit::Holds;
  }
};

const RegisteredCommand<SchemaCommand> registered_schema{
    "schema", "Print the JSON Schema with which editors complete and check scenarios"};

}  // namespace
}  // namespace zksim
