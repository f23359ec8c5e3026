#include <fmt/format.h>

#include <cstdio>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "sim/check/explore.h"
#include "sim/course/course.h"
#include "sim/platform/process.h"
#include "sim/report/exploration.h"
#include "sim/report/exports.h"
#include "sim/report/story.h"
#include "sim/scenario/link.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"

// With no arguments, prints all that zksim says of each bundled scenario. With FILE FAULTS, times a search.
namespace zksim {
namespace {

void print_run(const Scenario& scenario) {
  History history{std::make_shared<const Scenario>(scenario)};
  history.play();
  for (const LanguageTraits& row : kLanguages) {
    Story story{history.program(), std::cout, {row.language, Detail::Full}};
    for (const Record& record : history.records()) story.tell(record.event, record.time);
    story.flush();
    for (const auto draw : {to_svg, to_mermaid, to_dot}) {
      try {
        std::cout << draw(history.program(), history.records(), {row.language});
      } catch (const BadInput& too_large) {
        std::cout << too_large.what() << '\n';
      }
    }
  }
}

void print_search(const std::shared_ptr<const Scenario>& scenario, const ExploreOptions& options) {
  const Exploration found = explore(scenario, options);
  std::cout << exploration_json(found, options);
  if (found.counterexample && found.counterexample->run)
    std::cout << scenario_json(*found.counterexample->run);
}

void print_bundled() {
  for (const std::string& name : bundled_scenarios()) {
    const auto scenario = std::make_shared<const Scenario>(read_scenario(open_bundled(name)));
    std::cout << "== " << name << '\n' << open_link(make_link("", scenario_json(*scenario))).text;
    print_run(*scenario);
    print_search(scenario, {.faults = 1, .max_states = 2000});
    print_search(scenario, {.faults = 1, .random_runs = 30, .seed = 7});
  }
}

void time_search(const std::string& file, std::uint32_t faults) {
  const auto scenario = std::make_shared<const Scenario>(load_scenario(file));
  const double began = monotonic_seconds();
  const Exploration found = explore(scenario, {.faults = faults});
  fmt::print("{{\"states\": {}, \"seconds\": {}}}\n", found.counts.states, monotonic_seconds() - began);
}

}  // namespace
}  // namespace zksim

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments{argv + 1, argv + argc};
  if (arguments.empty()) {
    zksim::print_bundled();
  } else {
    zksim::time_search(arguments.at(0), static_cast<std::uint32_t>(std::stoul(arguments.at(1))));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
