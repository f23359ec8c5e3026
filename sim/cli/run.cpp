#include <ostream>

#include "sim/check/expectations.h"
#include "sim/cli/command.h"
#include "sim/cli/playing.h"
#include "sim/cli/telling.h"
#include "sim/play/outcomes.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"

namespace zksim {
namespace {

/// Prints each step's outcome as it settles, so that a long run needs no memory for them.
Ending print_outcomes(const Program& program, Limits limits, std::ostream& out) {
  std::string_view separator = "\n  ";
  const auto print = [&](const Step& /*step*/, std::int32_t /*iteration*/, Outcome outcome) {
    out << separator << outcome_json(flattened(std::move(outcome)));
    separator = ",\n  ";
  };
  OutcomeRecorder recorder{program, OutcomeRecorder::Steps::TopLevel, print};
  Sink sink{&recorder};
  out << "{\"steps\": [";
  Ending ending = Player{program, limits}.play(sink);
  out << "\n]";
  if (ending.kind != Ending::Kind::Finished) out << ", \"stopped\": " << json_string(ending.message);
  out << "}\n";
  return ending;
}

class RunCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {
        scenario_argument(file_),
        {.name = "--format",
         .target = &format_,
         .help = "What to print",
         .value = "FORMAT",
         .choices = {"story", "json", "svg", "mermaid", "dot"}},
        telling_.detail_option(),
        telling_.theme_option(),
        playing_.limit_option(),
    };
  }

  Exit run(const Context& context) override {
    const Program program{load_scenario(file_)};
    const Ending ending = format_ == "json" ? print_outcomes(program, playing_.limits(), context.out)
                                            : telling_.tell(format_, program, playing_.limits(), context);
    context.out.flush();
    return report_ending(program.scenario(), ending);
  }

 private:
  std::string file_;
  std::string format_ = "story";
  Telling telling_;
  Playing playing_;
};

const Registered<RunCommand> registered_run{"run", "Play a scenario and tell its story"};

}  // namespace
}  // namespace zksim
