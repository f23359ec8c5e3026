#include "sim/check/explore.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "sim/cli/command.h"
#include "sim/cli/output.h"
#include "sim/platform/file.h"
#include "sim/platform/github_actions.h"
#include "sim/platform/terminal.h"
#include "sim/play/player.h"
#include "sim/report/exploration.h"
#include "sim/report/story.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"

namespace zksim {
namespace {

using Verdict = Exploration::Verdict;

Exit status_of(const Exploration& found) {
  if (!found.counterexample) return found.verdict == Verdict::Holds ? Exit::Holds : Exit::Limit;
  return found.counterexample->kind == Counterexample::Kind::BadInput ? Exit::BadInput : Exit::Failed;
}

class ExploreCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {
        scenario_argument(file_),
        {.name = "--out",
         .target = &out_,
         .help = "Write the shortest failing run as a scenario",
         .value = "FILE"},
        force_option(force_),
        {.name = "--faults",
         .target = &faults_,
         .help = "Also try every placement of up to so many faults",
         .value = "N",
         .most = 100},
        {.name = "--fault-kinds",
         .target = &kinds_,
         .help = "Which faults (default: all). Alone, it means --faults 1",
         .value = "KINDS",
         .choices = choices_of<FaultKind>()},
        {.name = "--every-step", .target = &every_step_, .help = "Treat each step as a race"},
        {.name = "--callbacks", .target = &callbacks_, .help = "Tell outcomes apart by their callbacks too"},
        {.name = "--outcomes",
         .target = &listed_,
         .help = "How many outcomes of a race to list",
         .value = "N",
         .most = 1'000'000},
        {.name = "--show",
         .target = &shown_,
         .help = "If nothing fails, tell a run with this outcome of the last race, and write it to --out",
         .value = "N",
         .least = 1,
         .most = 1'000},
        {.name = "--random",
         .target = &random_runs_,
         .help = "Try so many random orders instead of all",
         .value = "N",
         .least = 1},
        {.name = "--seed", .target = &seed_, .help = "Of --random (default: the scenario's)", .value = "N"},
        {.name = "--max-states",
         .target = &max_states_,
         .help = "Stop after so many states",
         .value = "N",
         .least = 1,
         .most = 1'000'000'000},
        {.name = "--max-depth",
         .target = &max_depth_,
         .help = "Follow no run for more actions",
         .value = "N",
         .least = 1,
         .most = 1'000'000'000},
        {.name = "--max-seconds",
         .target = &max_seconds_,
         .help = "Stop after so long",
         .value = "N",
         .least = 1},
        {.name = "--no-reduction",
         .target = &no_reduction_,
         .help = "Branch on actions whose order cannot matter too"},
        {.name = "--no-symmetry", .target = &no_symmetry_, .help = "Treat no clients as interchangeable"},
        {.name = "--format",
         .target = &format_,
         .help = "What to print",
         .value = "FORMAT",
         .choices = {"story", "json"}},
        {.name = "--detail",
         .target = &detail_,
         .help = "How much of a run to tell",
         .value = "LEVEL",
         .choices = choices_of<Detail>()},
    };
  }

  Exit run(const Context& context) override {
    check_output(out_, kScenarioOutput, force_, {file_});
    const auto scenario = std::make_shared<const Scenario>(load_scenario(file_));
    ExploreOptions options = search_options(*scenario);
    ProgressLine progress;
    options.cancel = &catch_interrupt();
    options.progress = [&](const ExploreProgress& counts) {
      progress.show(progress_text(counts, context.language));
    };
    const Exploration found = explore(scenario, options);
    progress.clear();

    const Witness run = found.counterexample ? found.counterexample->run : chosen_run(found);
    if (format_ == "json") {
      context.out << exploration_json(found, options);
    } else {
      if (run) tell(run, found, context);
      report(*scenario, found, options, context);
    }
    context.out.flush();
    if (run && !out_.empty()) write(*run, context);
    return status_of(found);
  }

 private:
  [[nodiscard]] ExploreOptions search_options(const Scenario& scenario) const {
    const auto whole = [](std::int64_t number) { return static_cast<std::uint64_t>(number); };
    ExploreOptions options{.faults = static_cast<std::uint32_t>(faults_.value_or(kinds_.empty() ? 0 : 1)),
                           .every_step = every_step_,
                           .callbacks = callbacks_,
                           .partial_order = !no_reduction_,
                           .symmetry = !no_symmetry_,
                           .random_runs = whole(random_runs_.value_or(0)),
                           .seed = seed_ ? whole(*seed_) : scenario.seed,
                           .max_states = whole(max_states_),
                           .max_depth = whole(max_depth_),
                           .max_seconds = whole(max_seconds_.value_or(0)),
                           .max_witnesses = whole(shown_.value_or(0))};
    options.max_outcomes = std::max<std::size_t>(options.max_outcomes, whole(listed_));
    if (!kinds_.empty()) options.fault_kinds = {};
    for (const std::string& kind : kinds_) {
      options.fault_kinds =
          options.fault_kinds | Flags<FaultKind>::of(from_word<FaultKind>(kind).value_or(FaultKind::Cut));
    }
    return options;
  }

  [[nodiscard]] Witness chosen_run(const Exploration& found) const {
    if (!shown_) return nullptr;
    const std::size_t count = found.races.empty() ? 0 : found.races.back().outcomes.size();
    const auto number = static_cast<std::size_t>(*shown_);
    if (number > count) throw BadInput{fmt::format("--show {}: the search found {} outcomes", number, count)};
    return found.races.back().outcomes[number - 1].run;
  }

  void tell(const Witness& run, const Exploration& found, const Context& context) const {
    const Program program{run};
    Story story{program,
                context.out,
                {context.language,
                 from_word<Detail>(detail_).value_or(Detail::Normal),
                 {context.colour, terminal_width()}}};
    Sink sink{&story};
    const std::uint64_t last = found.counterexample ? found.counterexample->played : UINT64_MAX;
    for (Player player{program}; player.actions() < last && player.advance(sink);) {
    }
    story.flush();
    context.out << '\n';
  }

  void report(const Scenario& scenario, const Exploration& found, const ExploreOptions& options,
              const Context& context) const {
    const Language language = context.language;
    std::string text;
    Terminal{context.colour}.append(text, verdict_text(found, language), Phase::None, Emphasis::Strong);
    text += '\n';
    if (const std::optional<Counterexample>& failure = found.counterexample) {
      text += describe(Mistake{scenario.source, failure->place, ""}) + failure->message + '\n';
      const bool shortest =
          options.random_runs == 0 && found.limit.empty() && failure->kind != Counterexample::Kind::Livelock;
      if (failure->run && failure->actions > 0) {
        text += phrase(language, shortest ? "explore.shortest" : "explore.shrunk",
                       {{"actions", failure->actions}, {"faults", failure->faults}}) +
                '\n';
      }
    } else {
      for (const RaceOutcomes& race : found.races) {
        text += outcomes_text(race, found.limit.empty(), static_cast<std::size_t>(listed_), language);
      }
    }
    context.out << text << bounds_text(found, options, language);
    if (found.verdict == Verdict::Undecided && found.counts.waiting > 0)
      context.out << phrase(language, "explore.undecided_hint") << '\n';
  }

  void write(const Scenario& run, const Context& context) const {
    check_output(out_, kScenarioOutput, force_);  // another file may have come there meanwhile
    replace_file(out_, safe_for_ci_log(scenario_json(run)));
    if (format_ != "json")
      context.out << phrase(context.language, "explore.written", {{"file", out_}}) << '\n';
  }

  std::string file_;
  std::string out_;
  bool force_ = false;
  std::optional<std::int64_t> faults_;
  std::vector<std::string> kinds_;
  bool every_step_ = false;
  bool callbacks_ = false;
  std::int64_t listed_ = 10;
  std::optional<std::int64_t> shown_;
  std::optional<std::int64_t> random_runs_;
  std::optional<std::int64_t> seed_;
  std::int64_t max_states_ = static_cast<std::int64_t>(ExploreOptions{}.max_states);
  std::int64_t max_depth_ = static_cast<std::int64_t>(ExploreOptions{}.max_depth);
  std::optional<std::int64_t> max_seconds_;
  bool no_reduction_ = false;
  bool no_symmetry_ = false;
  std::string format_ = "story";
  std::string detail_ = "normal";
};

const RegisteredCommand<ExploreCommand> registered_explore{"explore",
                                                           "Try every order of a scenario's races"};

}  // namespace
}  // namespace zksim
