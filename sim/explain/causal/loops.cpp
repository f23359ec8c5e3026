#include "sim/explain/causal/loops.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace zksim {
namespace {

constexpr std::size_t kNone = SIZE_MAX;
constexpr std::size_t kLeastLaps = 2;  // one is only an echo

/// A watcher's callback about a node.
struct Run {
  std::size_t record = 0;
  std::size_t watcher = 0;     // numbered over all clients
  std::size_t parent = kNone;  // the run that set it off
};

struct Runs {
  std::vector<Run> runs;
  std::size_t watchers = 0;
};

Runs runs_of(std::span<const Record> records, const CausalGraph& graph) {
  std::vector<Run> runs;
  tsl::robin_map<std::uint64_t, std::size_t, Spread> numbers;
  std::vector<std::size_t> within(records.size(), kNone);  // the run that each record comes from
  for (std::size_t record = 0; record < records.size(); ++record) {
    const Event& event = records[record].event;
    if (const auto trigger = graph.trigger(record)) within[record] = within[*trigger];
    if (event.kind != EventKind::CallbackStarted || event.type == EventType::None) continue;
    const std::size_t watcher =
        numbers.try_emplace(pair_key(event.client, event.watcher), numbers.size()).first->second;
    runs.push_back({record, watcher, std::exchange(within[record], runs.size())});
  }
  return {std::move(runs), numbers.size()};
}

/// Of each set of watchers on a cycle, the last run of the longest line that stays within the set.
std::vector<std::size_t> ends_of_lines(Runs& all) {
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (const Run& run : all.runs) {
    if (run.parent != kNone) edges.emplace_back(all.runs[run.parent].watcher, run.watcher);
  }
  const boost::compressed_sparse_row_graph<> graph{boost::edges_are_unsorted_multi_pass, edges.begin(),
                                                   edges.end(), all.watchers};
  std::vector<std::size_t> components(all.watchers);
  boost::strong_components(
      graph, boost::make_iterator_property_map(components.begin(), get(boost::vertex_index, graph)));
  std::vector<std::size_t> ends(all.watchers, kNone);
  std::vector<std::size_t> depths(all.runs.size());
  for (std::size_t i = 0; i < all.runs.size(); ++i) {
    Run& run = all.runs[i];
    const std::size_t component = components[run.watcher];
    if (run.parent != kNone && components[all.runs[run.parent].watcher] != component) run.parent = kNone;
    if (run.parent == kNone) continue;
    depths[i] = depths[run.parent] + 1;
    if (ends[component] == kNone || depths[i] > depths[ends[component]]) ends[component] = i;
  }
  std::erase(ends, kNone);
  return ends;
}

/// The first lap of the line that ends with the run `end`.
Loop loop_of(const std::vector<Run>& runs, std::size_t end) {
  std::vector<Run> line;
  for (std::size_t i = end; i != kNone; i = runs[i].parent) line.push_back(runs[i]);
  std::ranges::reverse(line);
  tsl::robin_map<std::size_t, std::size_t, Spread> places;
  Loop loop;
  for (std::size_t i = 0; i < line.size() && loop.callbacks.empty(); ++i) {
    const std::size_t first = places.try_emplace(line[i].watcher, i).first->second;
    for (std::size_t lap = first; lap < i; ++lap) loop.callbacks.push_back(line[lap].record);
    for (std::size_t later = i; first < i && later < line.size(); ++later) {
      if (line[later].watcher == line[i].watcher) ++loop.laps;
    }
  }
  return loop;
}

}  // namespace

std::vector<Loop> find_loops(std::span<const Record> records, const CausalGraph& graph) {
  Runs all = runs_of(records, graph);
  std::vector<Loop> loops;
  for (const std::size_t end : ends_of_lines(all)) {
    if (Loop loop = loop_of(all.runs, end); loop.laps >= kLeastLaps) loops.push_back(std::move(loop));
  }
  std::ranges::stable_sort(loops, std::greater{}, &Loop::laps);
  return loops;
}

}  // namespace zksim
