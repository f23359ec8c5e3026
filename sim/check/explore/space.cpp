#include "sim/check/explore/space.h"

#include <algorithm>

#include "sim/check/explore/pace.h"
#include "sim/play/player.h"
#include "sim/program/choice.h"
#include "sim/program/runner.h"
#include "sim/script/scripts.h"

namespace zksim::search {
namespace {

using Kind = Action::Kind;

/// A client can spin on safe actions for ever. Stopping after so many gives the others their turn.
constexpr std::uint32_t kSafeActionsInARow = 200;

bool anything_is_overdue(const Program& program, const State& state) {
  const std::vector<Action> actions = enabled(program, state);
  return std::any_of(actions.begin(), actions.end(), [&](Action action) {
    return action.kind != Kind::Settle && due(program, state, action) <= state.world.now;
  });
}

template <class Work>
void guarded(Branch& branch, Work work) {
  try {
    work();
  } catch (const PlayError& error) {
    Referee::end(branch, {.kind = error.limit ? Ending::Kind::Limit : Ending::Kind::BadInput,
                          .place = error.place,
                          .message = error.what()});
  }
}

}  // namespace

Space::Space(const std::shared_ptr<const Scenario>& scenario, const ExploreOptions& options)
    : options_{options},
      program_{scenario},
      survey_{program_, options},
      reduces_{options.partial_order && !survey_.ends_at_once} {
  if (program_.scripts() != nullptr && options.merge_histories) program_.scripts()->merge_histories();
  touch_all(true);
  guarded(entry_, [&] { play_to_next_race(entry_); });
}

Branch Space::written_entry() const {
  Branch branch = entry_;
  branch.transcript.emplace().schedules.resize(survey_.steps.size());
  return branch;
}

Branch Space::start(bool written) {
  Branch branch = written ? written_entry() : entry_;
  touch_all(true);
  guarded(branch, [&] { take_safe_actions(branch); });
  return branch;
}

// A race's own schedule is obeyed first, and the search begins where that ends.
void Space::play_to_next_race(Branch& branch) {
  if (branch.state.finished) return Referee::end(branch, {});
  const int before = branch.state.top_level_step();
  Player player{program_, branch.state};
  std::optional<std::size_t> entries_left;
  referee_.attend(branch);
  while (entries_left != 0) {
    if (options_.cancel != nullptr && *options_.cancel)
      return Referee::end(branch, {.kind = Ending::Kind::Limit, .message = kInterrupted});
    ++branch.played;
    if (!player.advance(sink_)) break;
    referee_.look(branch, player.state());
    const int step = player.state().top_level_step();
    if (entries_left) {
      --*entries_left;
    } else if (step > before && survey_.steps[static_cast<std::size_t>(step)].explored) {
      entries_left = program_.scenario().steps[static_cast<std::size_t>(step)].schedule.size();
    }
  }
  branch.state = player.state();
  if (const std::optional<Ending>& ending = player.ending()) return Referee::end(branch, *ending);
  branch.shaken.clear();
  rules_.note_trouble(branch);
}

// The player settles a step by itself, but only after all that is overdue.
void Space::write_down(Branch& branch, Action action) const {
  const State& state = branch.state;
  if (action.kind == Kind::Settle && settling_ends_step(program_, state) &&
      !anything_is_overdue(program_, state))
    return;
  branch.transcript->schedules[branch.step()].push_back({.choice = choice_name(program_, state, action)});
}

void Space::touch_all(bool touched) {
  for (const ClientId client : program_.setup().clients.ids()) touched_.grow_to(client) = touched ? 1 : 0;
}

void Space::prepare(Branch& branch) {
  ++branch.length;
  ++branch.played;
  referee_.attend(branch);
}

void Space::follow_up(Branch& branch) {
  for (const Pending& pending : sink_.pending) {
    if (pending.action.client) touched_[pending.action.client] = 1;
  }
  sink_.pending.clear();
  rules_.note_trouble(branch);
  referee_.look(branch, branch.state);
}

void Space::act(Branch& branch, Action action) {
  if (branch.transcript) write_down(branch, action);
  prepare(branch);
  force(program_, branch.state, action, sink_);
  follow_up(branch);
}

void Space::inflict(Branch& branch, const Fault& fault) {
  if (branch.transcript) {
    const Step step{.op = fault.op,
                    .client = fault.client ? program_.name(fault.client) : "",
                    .server = fault.server ? server_name(fault.server) : "",
                    .own_events = fault.own_events};
    branch.transcript->schedules[branch.step()].push_back({.step = std::make_shared<const Step>(step)});
  }
  prepare(branch);
  strike(program_, branch.state, fault, sink_);
  follow_up(branch);
}

void Space::make(Branch& branch, const Move& move) {
  const ClientId client = move.action.client;
  const World& world = branch.state.world;
  if (branch.transcript) branch.transcript->moves.push_back(move);
  if (move.is_fault() && ++branch.faults == options_.faults) branch.targets.clear();
  switch (move.kind) {
    case Move::Kind::Action:
      return act(branch, move.action);
    case Move::Kind::Aim:
      return branch.targets.push_back(client);
    case Move::Kind::Resume:
      std::erase(branch.paused, client);
      return inflict(branch, {.op = Op::Resume, .client = client});
    case Move::Kind::Cut:
      inflict(branch, {.op = Op::Disconnect, .client = client});
      return inflict(branch, {.op = Op::Reconnect, .client = client});
    case Move::Kind::Expire:
    case Move::Kind::ExpireWithOwnEvents:
      return inflict(branch,
                     {.op = Op::Expire, .client = client, .own_events = move.kind != Move::Kind::Expire});
    case Move::Kind::Pause:
      branch.paused.push_back(client);
      inflict(branch, {.op = Op::Pause, .client = client});
      return act(branch, {Kind::Expiry, client, world.handles[world.clients[client].handle].session.index});
    case Move::Kind::Stop:
      inflict(branch, {.op = Op::StopServer, .server = ServerId{move.action.subject}});
      return inflict(branch, {.op = Op::StartServer, .server = ServerId{move.action.subject}});
  }
}

void Space::take_safe_actions(Branch& branch) {
  if (!reduces_) return;
  const auto run = [&](ClientId client) {
    for (std::uint32_t taken = 0; taken < kSafeActionsInARow && !branch.over; ++taken) {
      const std::optional<Action> action = reduction_.safe_action(branch, client);
      if (!action) break;
      make(branch, {.action = *action});
    }
  };
  for (const ClientId client : touched_.ids()) {
    if (touched_[client] != 0) run(client);
  }
  run({});
}

void Space::take_only(Branch& branch, const Move& move) {
  const bool ends_step = move.settles() && settling_ends_step(program_, branch.state);
  guarded(branch, [&] {
    make(branch, move);
    if (ends_step && !branch.over) play_to_next_race(branch);
  });
}

void Space::take(Branch& branch, const Move& move) {
  const bool had_failed = branch.failure != nullptr;
  // An action of one client's makes nothing safe for another, unless it gives that one something to do.
  touch_all(move.kind != Move::Kind::Action || !move.action.client);
  if (move.action.client) touched_[move.action.client] = 1;
  take_only(branch, move);
  if (branch.failure && !had_failed) return;  // the run to show ends here
  guarded(branch, [&] { take_safe_actions(branch); });
}

Witness Space::witness(const Transcript& transcript) const {
  const auto& schedules = transcript.schedules;
  auto scenario = std::make_shared<Scenario>(program_.scenario());
  for (std::size_t i = 0; i < schedules.size(); ++i) {
    std::vector<ScheduleEntry>& schedule = scenario->steps[i].schedule;
    schedule.insert(schedule.end(), schedules[i].begin(), schedules[i].end());
  }
  return scenario;
}

}  // namespace zksim::search
