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

  /// Unless `holds`, the guarantee is broken. `about` says by whom, and with what.
  [[gnu::always_inline]] void require(bool holds, Guarantee guarantee, const Event& about,
                                      std::string_view otherwise) {
    if (!holds) [[unlikely]] {
      report(guarantee, about, otherwise);
    }
  }
  // It hands on a copy of what a message names, so that an event which breaks nothing is never put together.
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
  [[nodiscard]] bool is_3_8_0() const { return program.setup().release == Release::V3_8_0; }

  const Program& program;
  std::uint64_t event = 0;
  const Millis* clock = nullptr;
  Event step;  // the latest StepStarted
  std::vector<Violation> violations;

 private:
  [[gnu::cold]] void record(Guarantee guarantee, const Event& about, std::string_view what);
};

/// The types that a server sends.
[[nodiscard]] constexpr bool is_node_event(EventType type) {
  return type >= EventType::NodeCreated && type <= EventType::NodeChildrenChanged;
}

}  // namespace zksim
