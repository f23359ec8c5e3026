#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/check/explore.h"
#include "sim/text/language.h"

// The Explore tab's search, which runs on another thread or in a web worker while the window goes on.
namespace zksim::gui {

struct SearchRequest {
  std::shared_ptr<const Scenario> scenario;
  std::uint32_t faults = 0;
  bool is_random = false;

  [[nodiscard]] ExploreOptions options() const;
};

/// What the tab shows of a search that has ended.
struct SearchReport {
  struct Words {
    std::string verdict;
    std::string bounds;
    std::string outcomes;
  };

  Exploration::Verdict verdict{};
  std::map<Language, Words> words;
  std::string failure;
  Witness failing_run;                // may be null
  std::vector<Witness> outcome_runs;  // of the outcomes that are listed; each may be null
};

/// Searches on this thread. Any error is a limit of the report.
[[nodiscard]] SearchReport search_and_report(const SearchRequest& request, const ExploreOptions& options);
[[nodiscard]] SearchReport report_of(const Exploration& found, const ExploreOptions& options);

/// Destroying it stops the search.
class BackgroundSearch {
 public:
  virtual ~BackgroundSearch() = default;

  virtual void cancel() = 0;
  [[nodiscard]] virtual ExploreProgress progress() const = 0;
  /// Gives the report once the search has ended, and must not be called after that.
  [[nodiscard]] virtual std::optional<SearchReport> collect() = 0;
};

[[nodiscard]] std::unique_ptr<BackgroundSearch> start_search(const SearchRequest& request);

}  // namespace zksim::gui
