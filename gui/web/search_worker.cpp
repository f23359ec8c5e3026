#include "gui/web/search_worker.h"

#include <utility>

#include "gui/app/search.h"
#include "sim/play/player.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"

// A web worker shares no memory with the page, so a search and its report travel as JSON.
namespace zksim {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExploreProgress, states, transitions, waiting, depth, runs)
}  // namespace zksim

namespace zksim::gui {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchReport::Words, verdict, bounds, outcomes)

namespace {

/// The names and lines go along, so that a script's error points into the user's own file.
PageValue request_message(const SearchRequest& request) {
  const ScriptSource script = request.scenario->script.value_or(ScriptSource{});
  return {{"scenario", scenario_json(*request.scenario)},
          {"source", request.scenario->source},
          {"scriptFile", script.file},
          {"scriptLines", script.lines},
          {"faults", request.faults},
          {"isRandom", request.is_random}};
}

SearchRequest read_request(const PageValue& message) {
  Scenario scenario = read_scenario({message.at("source"), message.at("scenario"), Origin::Link});
  if (scenario.script) {
    message.at("scriptFile").get_to(scenario.script->file);
    message.at("scriptLines").get_to(scenario.script->lines);
  }
  return {std::make_shared<const Scenario>(std::move(scenario)), message.at("faults"),
          message.at("isRandom")};
}

PageValue run_message(const Witness& run) { return run ? PageValue(scenario_json(*run)) : PageValue{}; }

/// A run differs from the scenario only by its schedules. The rest is the page's own, with its places.
Witness read_run(const PageValue& message, const Scenario& searched) {
  if (message.is_null()) return nullptr;
  const Scenario found = parse_scenario(message.get<std::string>());
  auto run = std::make_shared<Scenario>(searched);
  for (std::size_t i = 0; i < run->steps.size(); ++i) run->steps[i].schedule = found.steps.at(i).schedule;
  return run;
}

PageValue report_message(const SearchReport& report) {
  PageValue runs = PageValue::array();
  for (const Witness& run : report.outcome_runs) runs.push_back(run_message(run));
  return {{"verdict", report.verdict},
          {"words", report.words},
          {"failure", report.failure},
          {"failingRun", run_message(report.failing_run)},
          {"outcomeRuns", runs}};
}

SearchReport read_report(const PageValue& message, const Scenario& searched) {
  SearchReport report{.verdict = message.at("verdict"),
                      .failure = message.at("failure"),
                      .failing_run = read_run(message.at("failingRun"), searched)};
  message.at("words").get_to(report.words);
  for (const PageValue& run : message.at("outcomeRuns"))
    report.outcome_runs.push_back(read_run(run, searched));
  return report;
}

/// The page's side. It has one worker at most.
class SearchWorker : public BackgroundSearch {
 public:
  explicit SearchWorker(SearchRequest request)
      : request_{std::move(request)},
        id_(ask_page("startSearch", PageValue::array({request_message(request_)}))) {}
  ~SearchWorker() override { ask_page("stopSearch", {id_}); }

  void cancel() override { limit_ = kInterrupted; }
  [[nodiscard]] ExploreProgress progress() const override { return progress_; }

  std::optional<SearchReport> collect() override {
    const PageValue news = ask_page("searchNews");
    progress_ = news.value("progress", progress_);
    limit_ = news.value("error", limit_);
    try {
      if (news.contains("report")) return read_report(news.at("report"), *request_.scenario);
    } catch (const BadInput& bad) {
      limit_ = bad.what();
    }
    if (limit_.empty()) return std::nullopt;
    ask_page("stopSearch", {id_});
    return report_of({.verdict = Exploration::Verdict::Undecided, .limit = limit_, .counts = progress_},
                     request_.options());
  }

 private:
  SearchRequest request_;
  int id_;
  ExploreProgress progress_;
  std::string limit_;
};

}  // namespace

std::unique_ptr<BackgroundSearch> start_search(const SearchRequest& request) {
  return std::make_unique<SearchWorker>(request);
}

PageValue search_in_worker(const PageValue& message) {
  const SearchRequest request = read_request(message);
  ExploreOptions options = request.options();
  options.progress = [](const ExploreProgress& counts) {
    ask_page("tellProgress", PageValue::array({counts}));
  };
  return report_message(search_and_report(request, options));
}

}  // namespace zksim::gui
