#include "sim/script/scripts.h"

#include <fmt/format.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <deque>
#include <map>

#include "sim/platform/text.h"
#include "sim/script/machine.h"

namespace zksim {
namespace {

constexpr std::size_t kRememberedBytes = std::size_t{512} << 20U;
constexpr std::size_t kLiveBytes = std::size_t{256} << 20U;
constexpr std::size_t kLiveBytesInSearch = std::size_t{32} << 20U;  // its histories are short
// A turn may rebuild a state that did not fit, and in a search it reads the whole state. Over a long run,
// these bound how large such states may be on average.
constexpr std::size_t kHandledBytesPerTurn = std::size_t{512} << 10U;
constexpr std::size_t kHandledBytesPerTurnInSearch = std::size_t{4} << 20U;
constexpr std::size_t kEntryBytes = 128;  // roughly, in a hash table

using InputId = Id<struct InputTag>;

/// A history is an earlier one and one more input. A turn's number is also that of the history it makes,
/// unless that merges with another.
struct Entry {
  HistoryId before;
  InputId input;
  Turn turn;
};

}  // namespace

std::string script_place(const ScriptSource& source, std::uint32_t line) {
  const std::string name = source.file.empty() ? "script" : printable(source.file);
  return line == 0 ? name : fmt::format("{}{}{}", name, source.file.empty() ? " line " : ":", line);
}

struct Scripts::Parts {
  using Machine = std::unique_ptr<lua::Machine>;

  InputId intern(const ScriptInput& input) {
    key.assign({static_cast<char>(input.kind), static_cast<char>(input.slot)})
        .append(input.name)
        .append(1, '\0')
        .append(input.values);
    if (const auto known = input_ids.find(key); known != input_ids.end()) return known->second;
    bytes += 2 * key.size() + sizeof(input) + kEntryBytes;
    return input_ids[key] = inputs.add(input);
  }

  Turn feed(Machine& machine, const ScriptInput& input, HistoryId number) {
    if (input.kind != ScriptInput::Kind::Boot) return machine->tell(input, number.index);
    machine = std::make_unique<lua::Machine>(blueprint, input.name);
    machine->load();
    return {};
  }

  Machine take_machine(HistoryId history) {
    if (auto standing = live.extract(history)) {
      live_bytes -= standing.mapped()->interpreter().bytes();
      return std::move(standing.mapped());
    }
    std::vector<HistoryId> past;
    for (HistoryId at = history; at; at = entries[at.index].before) past.push_back(at);
    Machine machine;
    for (; !past.empty(); past.pop_back())
      feed(machine, inputs[entries[past.back().index].input], past.back());
    if (machine) count_handled(*machine);
    return machine;
  }

  void count_handled(lua::Machine& machine) {
    handled_bytes += machine.interpreter().bytes();
    const std::size_t per_turn = merging ? kHandledBytesPerTurnInSearch : kHandledBytesPerTurn;
    if (handled_bytes <= kLiveBytes + entries.size() * per_turn) return;
    throw lua::Failure{
        .message =
            merging
                ? fmt::format("the scripts are past their limit of {} MB each in a search", per_turn >> 20U)
                : fmt::format("the clients' scripts together are past their limit of {} MB of memory",
                              kLiveBytes >> 20U),
        .limit = true};
  }

  void keep_machine(HistoryId history, Machine machine) {
    if (live_bytes > (merging ? kLiveBytesInSearch : kLiveBytes)) {
      live.clear();
      live_bytes = 0;
    }
    const std::size_t size = machine->interpreter().bytes();
    if (live.try_emplace(history, std::move(machine)).second) live_bytes += size;
  }

  HistoryId first_like(HistoryId history, lua::Machine& machine) {
    count_handled(machine);
    const auto fingerprint = machine.fingerprint(fingerprints);
    return fingerprint ? by_fingerprint.try_emplace(*fingerprint, history).first->second : history;
  }

  Turn find_out(HistoryId history, InputId input) {
    const HistoryId number = HistoryId::at(entries.size());
    Machine machine = take_machine(history);
    Turn turn = feed(machine, inputs[input], number);
    turn.history = merging ? first_like(number, *machine) : number;
    bytes += sizeof(Entry) + kEntryBytes;
    if (bytes + blueprint.pooled_bytes + fingerprints.bytes() > kRememberedBytes) {
      throw lua::Failure{
          .line = turn.line,
          .message = fmt::format(
              "the scripts' histories are past their limit of {} MB; a loop that is to go on for ever in a "
              "search is written `for _ in zk.loop() do`",
              kRememberedBytes >> 20U),
          .limit = true};
    }
    entries.push_back({.before = history, .input = input, .turn = turn});
    turns[pair_key(history, input)] = number;
    keep_machine(turn.history, std::move(machine));
    return turn;
  }

  lua::Blueprint blueprint;
  StatView stats{blueprint.source.text};
  bool knows_names = mentions(blueprint.source.text, "me");
  bool merging = false;

  IdVector<InputId, ScriptInput> inputs;
  tsl::robin_map<std::string, InputId> input_ids;
  std::deque<Entry> entries;
  tsl::robin_map<std::uint64_t, HistoryId, Spread> turns;  // by history and input
  lua::Fingerprints fingerprints{mentions(blueprint.source.text, "setmetatable")};
  tsl::robin_map<std::uint32_t, HistoryId> by_fingerprint;
  std::size_t bytes = 0;

  std::map<HistoryId, Machine> live;
  std::size_t live_bytes = 0;
  std::size_t handled_bytes = 0;
  std::string key;  // kept for its capacity
};

Scripts::Scripts(const ScriptSource& source, Pool& pool, Release release,
                 std::vector<std::string> taken_names)
    : parts_{new Parts{
          .blueprint = {
              .source = source, .pool = pool, .release = release, .taken_names = std::move(taken_names)}}} {
  std::sort(parts_->blueprint.taken_names.begin(), parts_->blueprint.taken_names.end());
}

Scripts::~Scripts() = default;

HistoryId Scripts::boot(std::string_view client) {
  return tell({}, {.kind = ScriptInput::Kind::Boot, .name = std::string{parts_->knows_names ? client : ""}})
      .history;
}

Turn Scripts::tell(HistoryId history, const ScriptInput& input) {
  const InputId id = parts_->intern(input);
  if (const auto known = parts_->turns.find(pair_key(history, id)); known != parts_->turns.end())
    return parts_->entries[known->second.index].turn;
  try {
    return parts_->find_out(history, id);
  } catch (const lua::Failure& failure) {
    throw parts_->blueprint.error(failure);
  }
}

std::vector<std::string> Scripts::functions(std::string_view client) {
  const HistoryId start = boot(client);
  Parts::Machine machine = parts_->take_machine(start);
  std::vector<std::string> names = machine->functions();
  parts_->keep_machine(start, std::move(machine));
  return names;
}

ScriptError Scripts::error_at(std::uint32_t line, const std::string& message, bool limit) const {
  return parts_->blueprint.error({.line = line, .message = message, .limit = limit});
}

void Scripts::merge_histories() { parts_->merging = true; }
const StatView& Scripts::stats() const { return parts_->stats; }
bool Scripts::knows_names() const { return parts_->knows_names; }

}  // namespace zksim
