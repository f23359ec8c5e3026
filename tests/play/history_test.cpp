#include "sim/play/history.h"

#include "sim/play/outcomes.h"
#include "sim/scenario/writer.h"
#include "tests/catch.h"
#include "tests/generate/generate.h"

namespace zksim {
namespace {

std::shared_ptr<const Scenario> scenario_for(std::uint64_t seed, std::uint32_t steps = 30) {
  return std::make_shared<const Scenario>(generate(seed, {.steps = steps}));
}

// What a viewer could see of a world.
std::string picture(const Program& program, const World& world) {
  std::string text = std::to_string(world.now) +
                     outcome_json(outcome_of(program, world, {.op = Op::Wait}, OutcomeKeys::all()));
  const auto add = [&](auto... numbers) {
    ((text += " " + std::to_string(static_cast<long>(numbers))), ...);
  };
  for (const Handle& handle : world.handles) {
    add(handle.phase, handle.last_zxid, handle.packets.outgoing().size(), handle.packets.pending().size(),
        handle.last_heard, handle.event_thread.busy, handle.event_thread.waiting_events.size());
  }
  for (const Connection& link : world.connections)
    add(link.to_server.size(), link.to_client.size(), link.open_at_server);
  for (const Session& session : world.sessions) add(session.alive, session.touched);
  return text;
}

class Photographer : public Observer {
 public:
  Photographer(const Program& program, std::size_t every) : program_{program}, every_{every} {}
  void on(const Event& /*event*/, const World& world) override {
    if (seen_++ % every_ == 0) pictures.push_back(picture(program_, world));
  }
  std::vector<std::string> pictures;

 private:
  const Program& program_;
  std::size_t every_;
  std::size_t seen_ = 0;
};

bool same_start(const History& a, const History& b, std::size_t records) {
  const auto without_force = [](const History& history) {
    std::vector<std::tuple<EventKind, Millis, ClientId, std::int32_t>> kept;
    for (const auto& [event, time, action, step] : history.records()) {
      if (event.kind != EventKind::OrderForced) kept.emplace_back(event.kind, time, event.client, event.xid);
    }
    return kept;
  };
  const auto first = without_force(a);
  const auto second = without_force(b);
  return second.size() >= records &&
         std::equal(first.begin(), first.begin() + static_cast<std::ptrdiff_t>(records), second.begin());
}

}  // namespace

TEST_CASE("the same scenario and seed give the same events") {
  const std::uint64_t seed = GENERATE(range(0U, 20U));
  History first{scenario_for(seed)};
  History second{scenario_for(seed)};
  first.play();
  while (second.play(7)) {
  }
  CHECK(std::equal(first.records().begin(), first.records().end(), second.records().begin(),
                   second.records().end()));
}

TEST_CASE("going back, or back and then forward, gives the state of playing straight through") {
  constexpr std::size_t kEvery = 397;
  const std::uint64_t seed = GENERATE(range(0U, 4U));
  const std::size_t snapshot_bytes = GENERATE(History::kSnapshotBytes, 1U);
  History history{scenario_for(seed, 300), History::kMaxEvents, snapshot_bytes};
  Photographer straight{history.program(), kEvery};
  history.observe(straight);
  history.play();
  REQUIRE(history.records().size() > 4'096);
  for (std::size_t turn = 0; turn < 12; ++turn) {
    const std::size_t at = jitter(seed, turn, static_cast<std::uint32_t>(straight.pictures.size()));
    CHECK(picture(history.program(), history.state_at(at * kEvery).world) == straight.pictures[at]);
  }
}

TEST_CASE("the schedule up to any moment replays that far to the millisecond") {
  const std::uint64_t seed = GENERATE(range(0U, 60U));
  History played{scenario_for(seed)};
  played.play();
  const std::size_t moment = jitter(seed, 0, static_cast<std::uint32_t>(played.records().size()));
  const int step = played.records()[moment].step;
  if (step < 0) return;
  Scenario forced = played.program().scenario();
  forced.steps[static_cast<std::size_t>(step)].schedule = played.schedule_until(moment);
  History replayed{std::make_shared<const Scenario>(std::move(forced))};
  replayed.play();
  INFO(seed << ": " << replayed.ending().value_or(Ending{}).message);
  CHECK(same_start(played, replayed, moment + 1));
}

TEST_CASE("a history past its limit on events ends there, and can still be read") {
  History history{scenario_for(1, 300), 500};
  CHECK_FALSE(history.play());
  CHECK(history.ending().value_or(Ending{}).kind == Ending::Kind::Limit);
  CHECK(history.state_at(499).world.now == history.records()[499].time);
}

}  // namespace zksim
