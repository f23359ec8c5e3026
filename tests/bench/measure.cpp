// The figures that the zksim command cannot give: how many actions a scenario takes, what the server's watch
// tables cost when called directly, and how long the history takes to seek.
#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <span>
#include <string_view>

#include "sim/model/pool.h"
#include "sim/model/watch_manager.h"
#include "sim/play/history.h"
#include "sim/scenario/reader.h"

namespace zksim {
namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void count_actions(const std::string& file) {
  const Program program{load_scenario(file)};
  Player player{program};
  Sink sink;
  player.play(sink);
  fmt::print("actions {}\n", player.actions());
}

// As peers/WatchTables.java: 1,000 connections watch 1,000 paths each, all distinct; then each path fires.
// Every call brings its path as text, and the bytes include the paths.
void time_watch_tables() {
  constexpr std::size_t kWatches = 1'000'000;
  constexpr std::size_t kEach = 1'000;
  constexpr int kRounds = 5;
  std::vector<std::string> paths;
  paths.reserve(kWatches);
  for (std::size_t i = 0; i < kWatches; ++i) paths.push_back(fmt::format("/app/node-{}", kWatches + i));
  const double heap_before = heap_bytes();
  const double began = cpu_seconds();
  Pool pool;
  WatchManager manager;
  std::vector<ServerWatch> found;
  double bytes = 0;
  std::size_t fired = 0;
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < kWatches; ++i)
      manager.set(pool.path(paths[i]), ConnectionId::at(i / kEach), Modes::of(WatcherMode::Standard));
    bytes = heap_bytes() - heap_before;
    for (const std::string& path : paths) {
      manager.collect(pool.path(path), EventType::NodeDataChanged, pool, found);
      for (const ServerWatch& watch : found) manager.set(watch.path, watch.connection, {});
      fired += found.size();
    }
  }
  fmt::print("ns {:.1f}\nbytes {:.1f}\n", (cpu_seconds() - began) * 1e9 / static_cast<double>(fired),
             bytes / kWatches);
}

void time_seeks(const std::string& file) {
  constexpr std::uint32_t kSeeks = 200;
  History history{std::make_shared<const Scenario>(load_scenario(file))};
  history.play();
  const auto records = static_cast<std::uint32_t>(history.records().size());
  double slowest = 0;
  for (std::uint32_t i = 0; i < kSeeks; ++i) {
    const double began = cpu_seconds();
    const State state = history.state_at(jitter(0, i, records));
    slowest = std::max(slowest, cpu_seconds() - began);
  }
  fmt::print("events {}\nslowest_ms {:.2f}\n", records, slowest * 1e3);
}

int measure(std::span<char*> arguments) {
  const std::string_view what = arguments.empty() ? "" : arguments[0];
  if (what == "watches") {
    time_watch_tables();
  } else if (what == "actions" && arguments.size() == 2) {
    count_actions(arguments[1]);
  } else if (what == "seek" && arguments.size() == 2) {
    time_seeks(arguments[1]);
  } else {
    fmt::print(stderr, "usage: zksim-measure watches | actions FILE | seek FILE\n");
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace zksim

int main(int argc, char** argv) { return zksim::measure({argv + 1, argv + argc}); }
