#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/check/guarantees.h"

namespace zksim {

/// Where the checks report to, and what they all know: the program and the moment.
class Findings {
 public:
  explicit Findings(const Program& played) : program{played} {}

  /// Reports the guarantee as broken unless `holds`. The message names the client, path and so on of `about`.
  [[gnu::always_inline]] void require(bool holds, Guarantee guarantee, const Event& about,
                                      std::string_view otherwise) {
    if (!holds) [[unlikely]] {
      report(guarantee, about, otherwise);
    }
  }
  // Only the fields that a message names are copied. If `about` itself were passed on, the compiler would
  // have to build every event, even those that break nothing.
  [[gnu::always_inline]] void report(Guarantee guarantee, const Event& about, std::string_view what) {
    record(guarantee,
           {.client = about.client,
            .server = about.server,
            .path = about.path,
            .watcher = about.watcher,
            .xid = about.xid,
            .zxid = about.zxid,
            .type = about.type,
            .state = about.state},
           what);
  }

  [[nodiscard]] Millis now() const { return *clock; }
  [[nodiscard]] const ClientSetup& setup(ClientId client) const { return program.setup().clients[client]; }
  [[nodiscard]] const Behaviour& behaviour() const { return program.setup().behaviour; }

  const Program& program;
  std::uint64_t event = 0;  // the number of the present one
  const Millis* clock = nullptr;
  Event step;  // the latest StepStarted
  std::vector<Violation> violations;

 private:
  [[gnu::cold]] void record(Guarantee guarantee, const Event& about, std::string_view what);
};

}  // namespace zksim
