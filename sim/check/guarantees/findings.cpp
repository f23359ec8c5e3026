#include "sim/check/guarantees/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace zksim {
namespace {

/// "alice, s1, watcher w, NodeDeleted, /a"
std::string subject(const Event& about, const Program& program) {
  std::string text;
  const auto add = [&](std::string_view part) { text.append(text.empty() ? "" : ", ").append(part); };
  if (about.client) add(program.name(about.client));
  if (about.server) add(server_name(about.server));
  if (about.watcher) add(fmt::format("watcher {}", program.pool()[about.watcher]));
  if (about.type != EventType::None) add(word(about.type));
  if (about.state != KeeperState::SyncConnected) add(word(about.state));
  if (about.path) add(program.pool()[about.path]);
  if (about.xid != 0) add(fmt::format("xid {}", about.xid));
  if (about.zxid != Zxid::None) add(fmt::format("zxid {}", static_cast<int>(about.zxid)));
  return text;
}

}  // namespace

void Findings::record(Guarantee guarantee, const Event& about, std::string_view what) {
  const auto same = [&](const Violation& violation) { return violation.guarantee == guarantee; };
  if (std::any_of(violations.begin(), violations.end(), same)) return;
  const Step* source = program.step(step);
  violations.push_back({.guarantee = guarantee,
                        .what = fmt::format("{} ({})", what, subject(about, program)),
                        .event = event,
                        .time = now(),
                        .place = source != nullptr ? source->place : Place{}});
}

}  // namespace zksim
