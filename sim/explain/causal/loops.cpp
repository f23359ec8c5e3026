#include "sim/explain/causal/loops.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace zksim {
namespace {

constexpr std::size_t kNone = SIZE_MAX;
constexpr std::size_t kLeastLaps = 2;  // a single lap is just a reaction, not a loop

/// A watcher's callback about a node.
struct WatcherCall {
  std::size_t record = 0;
  std::size_t watcher = 0;     // numbered over all clients
  std::size_t parent = kNone;  // the call that set it off
};

std::vector<WatcherCall> watcher_calls(std::span<const Record> records, const CausalGraph& graph) {
  std::vector<WatcherCall> calls;
  tsl::robin_map<std::uint64_t, std::size_t, Spread> numbers;
  std::vector<std::size_t> within(records.size(), kNone);  // the call that each record comes from
  for (std::size_t record = 0; record < records.size(); ++record) {
    const Event& event = records[record].event;
    if (const auto trigger = graph.trigger(record)) within[record] = within[*trigger];
    if (event.kind != EventKind::CallbackStarted || event.type == EventType::None) continue;
    const std::size_t watcher =
        numbers.try_emplace(pair_key(event.client, event.watcher), numbers.size()).first->second;
    calls.push_back({record, watcher, std::exchange(within[record], calls.size())});
  }
  return calls;
}

/// For each set of watchers on a cycle, the last call of the longest chain that stays within the set.
std::vector<std::size_t> ends_of_chains(std::vector<WatcherCall>& calls) {
  std::size_t watchers = 0;
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (const WatcherCall& call : calls) {
    watchers = std::max(watchers, call.watcher + 1);
    if (call.parent != kNone) edges.emplace_back(calls[call.parent].watcher, call.watcher);
  }
  const boost::compressed_sparse_row_graph<> graph{boost::edges_are_unsorted_multi_pass, edges.begin(),
                                                   edges.end(), watchers};
  std::vector<std::size_t> components(watchers);
  boost::strong_components(
      graph, boost::make_iterator_property_map(components.begin(), get(boost::vertex_index, graph)));
  std::vector<std::size_t> ends(watchers, kNone);
  std::vector<std::size_t> depths(calls.size());
  for (std::size_t i = 0; i < calls.size(); ++i) {
    WatcherCall& call = calls[i];
    const std::size_t component = components[call.watcher];
    if (call.parent != kNone && components[calls[call.parent].watcher] != component) call.parent = kNone;
    if (call.parent == kNone) continue;
    depths[i] = depths[call.parent] + 1;
    if (ends[component] == kNone || depths[i] > depths[ends[component]]) ends[component] = i;
  }
  std::erase(ends, kNone);
  return ends;
}

/// The first lap of the chain that ends with the call `end`.
Loop loop_of(const std::vector<WatcherCall>& calls, std::size_t end) {
  std::vector<WatcherCall> chain;
  for (std::size_t i = end; i != kNone; i = calls[i].parent) chain.push_back(calls[i]);
  std::ranges::reverse(chain);
  tsl::robin_map<std::size_t, std::size_t, Spread> places;
  Loop loop;
  for (std::size_t i = 0; i < chain.size() && loop.callbacks.empty(); ++i) {
    const std::size_t first = places.try_emplace(chain[i].watcher, i).first->second;
    for (std::size_t lap = first; lap < i; ++lap) loop.callbacks.push_back(chain[lap].record);
    for (std::size_t later = i; first < i && later < chain.size(); ++later) {
      if (chain[later].watcher == chain[i].watcher) ++loop.laps;
    }
  }
  return loop;
}

}  // namespace

std::vector<Loop> find_loops(std::span<const Record> records, const CausalGraph& graph) {
  std::vector<WatcherCall> calls = watcher_calls(records, graph);
  std::vector<Loop> loops;
  for (const std::size_t end : ends_of_chains(calls)) {
    if (Loop loop = loop_of(calls, end); loop.laps >= kLeastLaps) loops.push_back(std::move(loop));
  }
  std::ranges::stable_sort(loops, std::greater{}, &Loop::laps);
  return loops;
}

}  // namespace zksim
