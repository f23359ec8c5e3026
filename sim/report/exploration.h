#pragma once

#include <cstddef>
#include <string>

#include "sim/check/explore.h"
#include "sim/text/catalogue.h"

// What a search has found, as printable lines and as JSON.
namespace zksim {

[[nodiscard]] std::string progress_text(const ExploreProgress& progress, Language language);
/// One line.
[[nodiscard]] std::string verdict_text(const Exploration& found, Language language);
/// What was searched, and within which bounds.
[[nodiscard]] std::string bounds_text(const Exploration& found, const ExploreOptions& options,
                                      Language language);
/// Numbers the first `most` outcomes, and says of each only what sets it apart.
[[nodiscard]] std::string outcomes_text(const RaceOutcomes& race, bool complete, std::size_t most,
                                        Language language);

[[nodiscard]] std::string exploration_json(const Exploration& found, const ExploreOptions& options);

/// A sentence for each place in the script at which threads still stand.
[[nodiscard]] std::vector<std::string> waiting_lines(const std::vector<WaitingThread>& threads,
                                                     Language language);

}  // namespace zksim
