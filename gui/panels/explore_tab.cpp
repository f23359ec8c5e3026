#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <map>
#include <mutex>

#include "gui/app/app.h"
#include "gui/draw/widgets.h"
#include "sim/report/exploration.h"
#include "sim/scenario/writer.h"

namespace zksim::gui {
namespace {

using Verdict = Exploration::Verdict;

constexpr std::uint32_t kMostFaults = 2;
constexpr std::uint64_t kRandomRuns = 10'000;
constexpr std::size_t kListedOutcomes = 8;
constexpr double kPollSeconds = 0.1;

/// One search of one branch, on a thread of its own.
class BackgroundSearch {
 public:
  BackgroundSearch(const View& view, ExploreOptions options)
      : branch_{view.sandbox.current()}, options_{std::move(options)} {
    const auto scenario = std::make_shared<const Scenario>(view.sandbox.scenario_of(branch_));
    text_ = scenario_json(*scenario);
    options_.cancel = &cancelled_;
    options_.progress = [this](const ExploreProgress& counts) {
      const std::scoped_lock lock{mutex_};
      progress_ = counts;
    };
    running_ = std::async(std::launch::async, [this, scenario] { return explore(scenario, options_); });
  }
  ~BackgroundSearch() { cancel(); }
  BackgroundSearch(const BackgroundSearch&) = delete;
  BackgroundSearch& operator=(const BackgroundSearch&) = delete;

  void cancel() { cancelled_ = true; }

  /// True when the search has just ended.
  bool collect() {
    if (!running_.valid() || running_.wait_for(std::chrono::seconds{0}) != std::future_status::ready)
      return false;
    try {
      found_ = running_.get();
    } catch (const std::exception& error) {
      found_ = {.verdict = Verdict::Undecided, .limit = error.what()};
    }
    return true;
  }

  [[nodiscard]] bool is_running() const { return running_.valid(); }
  [[nodiscard]] bool is_about(const Sandbox& sandbox) const {
    return branch_ < sandbox.branches() && scenario_json(sandbox.scenario_of(branch_)) == text_;
  }
  [[nodiscard]] ExploreProgress progress() const {
    const std::scoped_lock lock{mutex_};
    return progress_;
  }
  [[nodiscard]] const ExploreOptions& options() const { return options_; }
  [[nodiscard]] const Exploration& found() const { return found_; }

 private:
  std::size_t branch_;
  std::string text_;
  ExploreOptions options_;
  std::atomic<bool> cancelled_ = false;
  mutable std::mutex mutex_;
  ExploreProgress progress_;
  Exploration found_;
  std::future<Exploration> running_;  // last, so that the thread has ended before the rest goes
};

// At exit, a search must stop before the static objects that it uses are destroyed. Thread-local objects are
// destroyed first, whereas a member of the panel would be static itself.
thread_local std::unique_ptr<BackgroundSearch> search;

bool has_race(const std::vector<Step>& steps) {
  return std::ranges::any_of(steps,
                             [](const Step& step) { return step.op == Op::Race || has_race(step.steps); });
}

void go_to_failure(App& app) {
  const View view = app.view();
  const Judgement* judgement = view.run.judgement();
  const bool failed = judgement != nullptr && !judgement->failures.empty();
  app.seek(failed ? judgement->failures.front().event.value_or(SIZE_MAX) : SIZE_MAX);
}

Intent open_as_branch(const Witness& run) {
  Intent intent{&App::edit, [run](Sandbox& sandbox) { sandbox.fork(*run); }};
  return intent |= go_to_failure;
}

/// Tries every order of the races of the branch on show.
class ExploreTab : public Panel {
 public:
  [[nodiscard]] std::string title(const View& view) const override {
    return phrase(view.language, "code.explore") + (search && search->is_running() ? "…" : "");
  }
  [[nodiscard]] bool is_shown(const View& /*view*/) const override { return races_ || search; }

  Intent update(const View& view) override {
    if (std::exchange(revision_, view.revision) != view.revision) {
      races_ = has_race(view.scenario().steps);
      if (search && !search->is_about(view.sandbox)) search.reset();
    }
    if (search && search->collect()) outcomes_.clear();
    if (search && search->is_running()) wake_in(kPollSeconds);
    return {};
  }

  Intent draw(const View& view) override {
    language_ = view.language;
    if (search && search->is_running()) {
      draw_progress();
      return {};
    }
    if (!search) prose(say("about"), kMuted);
    draw_controls(view);
    return search && !search->is_running() ? draw_result(search->found()) : Intent{};
  }

 private:
  [[nodiscard]] std::string say(const std::string& key,
                                std::initializer_list<Argument> arguments = {}) const {
    return phrase(language_, "code.explore." + key, arguments);
  }

  void draw_controls(const View& view) {
    Box row = next_row(kControlHeight + 6).with_height(24);
    for (std::uint32_t count = kMostFaults + 1; count-- > 0;) {
      const Box option = row.take_right(34).inset(2, 0);
      chip(option, std::to_string(count), count == faults_ ? Ink::Register : Ink::Muted,
           count == faults_ ? Look::Solid : Look::Faint);
      if (hot_spot(option, say("faultCount", {{"n", count}}))) faults_ = count;
    }
    tooltip(label(row, say("faults"), {Face::Small}), say("faultKinds"));
    row = next_row(kControlHeight);
    const bool all = button(row.take_left(row.width() * 0.55F), say("all"), true);
    row.take_left(8);
    const bool some = button(row, say("random"));
    if (!all && !some) return;
    search = std::make_unique<BackgroundSearch>(view, ExploreOptions{.faults = faults_,
                                                                     .random_runs = some ? kRandomRuns : 0,
                                                                     .seed = view.scenario().seed,
                                                                     .max_witnesses = kListedOutcomes});
    wake_in(0);
  }

  void draw_progress() const {
    Box row = next_row(kControlHeight);
    if (take_button(row, say("cancel"))) search->cancel();
    label(row, say("running"), {Face::Bold});
    next_row(6);
    prose(progress_text(search->progress(), language_), kMuted);
  }

  Intent draw_result(const Exploration& found) {
    next_row(10);
    const Ink ink = found.verdict == Verdict::Holds   ? Ink::Session
                    : found.verdict == Verdict::Fails ? Ink::Fault
                                                      : Ink::Text;
    prose(verdict_text(found, language_), {Face::Bold, ink});
    Intent intent;
    if (const std::optional<Counterexample>& failure = found.counterexample) {
      prose(failure->message, {Face::Small});
      if (failure->run && link(say("open"))) intent = open_as_branch(failure->run);
    }
    next_row(6);
    prose(bounds_text(found, search->options(), language_), kMuted);
    if (found.verdict == Verdict::Holds && !found.races.empty()) intent |= draw_outcomes(found.races.back());
    return intent;
  }

  Intent draw_outcomes(const RaceOutcomes& race) {
    std::string& text = outcomes_[language_];
    if (text.empty()) text = outcomes_text(race, true, kListedOutcomes, language_);
    prose(text, {Face::Small});
    Intent intent;
    for (std::size_t i = 0; i < std::min(kListedOutcomes, race.outcomes.size()); ++i) {
      if (race.outcomes[i].run && link(say("outcome", {{"n", i + 1}})))
        intent = open_as_branch(race.outcomes[i].run);
    }
    return intent;
  }

  std::uint64_t revision_ = UINT64_MAX;
  Language language_{};
  bool races_ = false;
  std::uint32_t faults_ = 0;
  std::map<Language, std::string> outcomes_;
};

const Registered<ExploreTab> registered_explore_tab{Slot::Tab, "explore", 45};

}  // namespace
}  // namespace zksim::gui
