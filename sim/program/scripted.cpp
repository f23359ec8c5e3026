// A script's answer to "what is the next call?". One action is one turn of one thread, with one effect.
#include "sim/program/scripted.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/io/text.h"
#include "sim/script/scripts.h"

namespace zksim {
namespace {

using Stage = ScriptThread::Stage;
using Told = ScriptInput::Kind;

[[noreturn]] void report(const ScriptError& error) {
  throw PlayError{error.place, error.what(), error.limit};
}

// The code, then what the call gives if that is OK.
std::string result_literals(const Program& program, ClientId client, Op op, const Result& result) {
  if (op == Op::Close) return {};
  const Pool& pool = program.pool();
  const PathId chroot = program.setup().clients[client].chroot;
  std::string text = lua_string_literal(word(result.code));
  const auto add = [&](const std::string& value) { text.append(", ").append(value); };
  if (result.code != Code::Ok) return text;
  if (op == Op::Create) add(lua_string_literal(pool.created_path(chroot, result.created)));
  if (op == Op::GetData) add(lua_string_literal(pool[result.data]));
  if (op == Op::GetChildren) add(lua_names_literal(*result.children, pool));
  if (op == Op::GetData || op == Op::Exists || op == Op::SetData)
    add(program.scripts()->stats().literal(result.stat));
  return text;
}

std::string event_literal(const Callback& event, const Pool& pool) {
  const std::string path = event.path ? ", path = " + lua_string_literal(pool[event.path]) : "";
  return fmt::format(R"({{type = "{}", state = "{}"{}}})", word(event.type), word(event.state), path);
}

void pend_choice(Run& run, ClientId client, std::uint32_t slot) {
  run.sim.sink.pending.push({seeded_choice(run.program, run.state, client, slot), run.state.world.now});
}

/// Drives one thread through one action.
class Driver {
 public:
  Driver(Run& run, ClientId client, std::uint32_t slot)
      : run_{run},
        scripts_{*run.program.scripts()},
        process_{run.state.processes[client]},
        slot_{slot},
        id_{.client = client, .handle = process_.threads[slot].handle} {}

  void drive(Told kind, std::string name, std::string values) {
    constexpr int kQuestionsPerAction = 256;
    try {
      if (!process_.history) process_.history = scripts_.boot(run_.program.name(id_.client));
      Turn turn = tell({.kind = kind, .slot = slot_, .name = std::move(name), .values = std::move(values)});
      for (int asked = 0; is_question(turn.kind); ++asked) {
        if (asked == kQuestionsPerAction) {
          throw scripts_.error_at(
              turn.line,
              fmt::format("this loop has gone round {} times without a call, a wait or a sleep", asked),
              true);
        }
        turn = tell({.kind = Told::Resume, .slot = slot_, .values = answer(turn)});
      }
      carry_out(turn);
    } catch (const ScriptError& error) {
      report(error);
    }
  }

 private:
  [[nodiscard]] static bool is_question(Turn::Kind kind) {
    return kind == Turn::Kind::Fetch || kind == Turn::Kind::Session || kind == Turn::Kind::Loop;
  }
  [[nodiscard]] ScriptThread& self() { return process_.threads[slot_]; }
  [[nodiscard]] World& world() { return run_.state.world; }

  Turn tell(const ScriptInput& input) {
    const Turn turn = scripts_.tell(process_.history, input);
    process_.history = turn.history;
    if (turn.holds_watcher) hold(turn.call.watcher);
    if (turn.holds_default) hold(kDefaultWatcher);
    for (std::uint32_t slot = 0; slot < process_.threads.size(); ++slot) {
      if ((turn.woken >> slot & 1U) != 0) go_on(slot, Stage::Running, 0);
    }
    return turn;
  }

  void hold(WatcherId watcher) {
    const auto place = std::lower_bound(process_.watchers.begin(), process_.watchers.end(), watcher);
    if (place == process_.watchers.end() || *place != watcher) process_.watchers.insert(place, watcher);
  }

  // A script that kept every function it was ever given would never be in the same state twice.
  void forget_watchers() {
    const std::vector<WatcherId> spent = spent_watchers(run_, id_.client);
    for (const WatcherId watcher : spent)
      tell({.kind = Told::Forget, .name = std::string{run_.program.pool()[watcher]}});
    std::erase_if(process_.watchers,
                  [&](WatcherId watcher) { return std::binary_search(spent.begin(), spent.end(), watcher); });
  }

  std::string answer(const Turn& turn) {
    if (turn.kind == Turn::Kind::Session)
      return std::to_string(session_number(world().handles[world().clients[id_.client].handle].session));
    if (turn.kind == Turn::Kind::Fetch) {
      const TextId value = published_value(run_.state, {}, turn.name);
      return value ? std::string{run_.program.pool()[value]} : "nil";
    }
    forget_watchers();
    return "true";
  }

  void go_on(std::uint32_t slot, Stage stage, Millis after) {
    process_.threads[slot].stage = stage;
    wake(run_.sim, {.client = id_.client, .handle = process_.threads[slot].handle}, Thread::State::Ready,
         world().now + after);
  }

  void carry_out(const Turn& turn) {
    if (turn.line > 0) self().line = turn.line;  // a tail call leaves none
    switch (turn.kind) {
      case Turn::Kind::Call:
        return call(turn.call);
      case Turn::Kind::Publish:
      case Turn::Kind::Share:
        go_on(slot_, Stage::Running, 0);
        return publish(run_, id_, turn.kind == Turn::Kind::Share ? ClientId{} : id_.client,
                       {.name = turn.name, .value = turn.value});
      case Turn::Kind::Work:
        return go_on(slot_, Stage::Running, turn.amount);
      case Turn::Kind::Sleep:
        return park(Stage::Sleeping, turn.amount);
      case Turn::Kind::Wait:
        return park(Stage::Waiting, turn.amount);
      case Turn::Kind::Choose:
        return offer(static_cast<std::uint8_t>(turn.amount));
      default:
        return finish(turn);
    }
  }

  void call(const Call& call) {
    self().stage = Stage::Calling;
    perform_call(run_, id_, call);
    if (world().thread(id_).state == Thread::State::Ready) go_on(slot_, Stage::Running, 0);
  }

  void park(Stage stage, Millis time) {
    self().stage = stage;
    world().thread(id_).state = Thread::State::Waiting;
    if (time != kNever) go_on(slot_, stage, time);
    if (id_.handle) return;
    if (const StrandId waiter = std::exchange(run_.state.progress[id_.client].jobs.begin()->strand, {}))
      release(run_, waiter);
  }

  void offer(std::uint8_t options) {
    self().stage = Stage::Choosing;
    self().options = options;
    self().draw = ++process_.draws;
    world().thread(id_).state = Thread::State::Waiting;
    pend_choice(run_, id_.client, slot_);
  }

  void finish(const Turn& turn) {
    if (turn.kind == Turn::Kind::Threw) {  // O7
      run_.sim.tell(id_.handle, {.kind = EventKind::CallbackThrew,
                                 .watcher = world().handles[id_.handle].event_thread.running.watcher,
                                 .data = turn.value});
    }
    self() = {};
    while (!process_.threads.empty() && process_.threads.back().stage == Stage::Free)
      process_.threads.pop_back();
    if (id_.handle) {
      end_callback(run_.sim, id_.handle);
    } else {
      finish_job(run_, id_.client);
    }
    forget_watchers();
  }

  Run& run_;
  Scripts& scripts_;
  Process& process_;
  std::uint32_t slot_;
  ThreadId id_;
};

// The application thread's is 0; an EventThread gets the first other one that is free.
std::uint32_t take_slot(Process& process, HandleId handle) {
  std::uint32_t slot = handle ? 1 : 0;
  while (handle && slot < process.threads.size() && process.threads[slot].stage != Stage::Free) ++slot;
  if (slot >= process.threads.size()) process.threads.resize(slot + 1);
  process.threads[slot] = {.stage = Stage::Running, .handle = handle};
  return slot;
}

}  // namespace

void check_script(const Program& program) {
  std::vector<std::string> functions;
  try {
    functions =
        program.scripts()->functions(program.setup().clients.size() > 0 ? program.name(ClientId{0}) : "");
  } catch (const ScriptError& error) {
    report(error);
  }
  const std::vector<std::string_view> names{functions.begin(), functions.end()};
  for (const Step* step : program.run_steps()) {
    if (std::binary_search(names.begin(), names.end(), step->function)) continue;
    throw PlayError{step->place,
                    printable(fmt::format("the script has no global function \"{}\"{}", step->function,
                                          names.empty() ? "" : suggestion(step->function, names)))};
  }
}

void start_script(Run& run, ClientId client, const Step& step) {
  Driver{run, client, take_slot(run.state.processes[client], {})}.drive(Told::Run, step.function, {});
}

bool start_script_callback(Run& run, ThreadId thread) {
  Process& process = run.state.processes[thread.client];
  const Callback& callback = run.state.world.handles[thread.handle].event_thread.running;
  const Pool& pool = run.program.pool();
  if (callback.context == 0 &&
      !std::binary_search(process.watchers.begin(), process.watchers.end(), callback.watcher))
    return false;
  Driver driver{run, thread.client, take_slot(process, thread.handle)};
  if (callback.watcher) {
    driver.drive(Told::Notify, std::string{pool[callback.watcher]}, event_literal(callback, pool));
  } else {
    driver.drive(Told::Answer, std::to_string(callback.context),
                 result_literals(run.program, thread.client, callback.op, callback.result));
  }
  return true;
}

bool continue_script(Run& run, ThreadId id) {
  const std::vector<ScriptThread>& threads = run.state.processes[id.client].threads;
  const auto inside = std::find_if(threads.begin(), threads.end(), [&](const ScriptThread& thread) {
    return thread.stage != Stage::Free && thread.handle == id.handle;
  });
  if (inside == threads.end()) return false;
  std::string values = inside->stage == Stage::Waiting ? "true" : "";  // it has timed out
  if (const Thread& thread = run.state.world.thread(id); thread.state == Thread::State::Returned) {
    take_result(run.sim, id);
    values = result_literals(run.program, id.client, thread.call.op, thread.result);
  }
  Driver{run, id.client, static_cast<std::uint32_t>(inside - threads.begin())}.drive(Told::Resume, {},
                                                                                     std::move(values));
  return true;
}

void choose(Run& run, Action action) {
  const auto [slot, number] = option_of(action);
  run.state.world
      .thread({.client = action.client, .handle = run.state.processes[action.client].threads[slot].handle})
      .state = Thread::State::Ready;
  Driver{run, action.client, slot}.drive(Told::Resume, {}, std::to_string(number));
}

void strike_script(Run& run, const Fault& fault) {
  Process& process = run.state.processes[fault.client];
  if (fault.op == Op::Kill) {
    const std::vector<Published> published =
        std::exchange(process, {.published = process.published}).published;
    for (const Published& entry : published)
      publish(run, {.client = fault.client}, fault.client, {.name = entry.name});
  }
  for (std::uint32_t slot = 0; fault.op == Op::Resume && slot < process.threads.size(); ++slot) {
    if (process.threads[slot].stage == Stage::Choosing) pend_choice(run, fault.client, slot);
  }
}

}  // namespace zksim
