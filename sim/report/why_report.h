#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "sim/play/history.h"
#include "sim/report/terminal.h"

namespace zksim {

/// What `zksim why` was asked. Each part that is given narrows the report.
struct WhyQuestion {
  std::optional<ClientRange> clients;
  PathId path;                       // a server path, with all below it
  std::optional<std::size_t> step;   // from 0
  std::optional<std::size_t> event;  // a record
  std::size_t moment = 0;
  std::size_t most_writes = 0;
};

/// Throws BadInput if no write fits the question.
[[nodiscard]] std::string why_report(const History& history, const WhyQuestion& question, Language language,
                                     Terminal terminal);

}  // namespace zksim
