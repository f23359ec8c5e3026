// The figures that the zksim command cannot give: what it costs, how many actions a scenario takes, what the
// server's watch tables cost when called directly, and how long the window waits for a seek and other work.
#include <fcntl.h>
#include <fmt/format.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <span>
#include <string_view>

#include "sim/explain/chart/chart.h"
#include "sim/explain/why/why.h"
#include "sim/model/pool.h"
#include "sim/model/server/watch_manager.h"
#include "sim/play/history.h"
#include "sim/sandbox/compare.h"
#include "sim/sandbox/rewrite.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"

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
// The bytes include the paths. Java's come ready made with their hashes, as ours do with their ids; the
// second time has every call look its path up from text instead.
void time_watch_tables() {
  constexpr std::size_t kWatches = 1'000'000;
  constexpr std::size_t kEach = 1'000;
  constexpr int kRounds = 5;
  std::vector<std::string> texts;
  texts.reserve(kWatches);
  for (std::size_t i = 0; i < kWatches; ++i) texts.push_back(fmt::format("/app/node-{}", kWatches + i));
  std::vector<PathId> ids(kWatches);
  const double heap_before = heap_bytes();
  Pool pool;
  std::transform(texts.begin(), texts.end(), ids.begin(),
                 [&](const std::string& text) { return pool.path(text); });
  WatchManager manager;
  double bytes = 0;
  const auto nanos_a_watch = [&](auto path) {
    const double began = cpu_seconds();
    std::vector<ServerWatch> found;
    std::size_t fired = 0;
    for (int round = 0; round < kRounds; ++round) {
      for (std::size_t i = 0; i < kWatches; ++i)
        manager.set(path(i), ConnectionId::at(i / kEach), Modes::of(WatcherMode::Standard));
      bytes = heap_bytes() - heap_before;
      for (std::size_t i = 0; i < kWatches; ++i) {
        manager.collect(path(i), EventType::NodeDataChanged, pool, found);
        for (const ServerWatch& watch : found) manager.set(watch.path, watch.connection, {});
        fired += found.size();
      }
    }
    return (cpu_seconds() - began) * 1e9 / static_cast<double>(fired);
  };
  fmt::print("ns {:.1f}\n", nanos_a_watch([&](std::size_t i) { return ids[i]; }));
  fmt::print("ns_from_text {:.1f}\n", nanos_a_watch([&](std::size_t i) { return pool.path(texts[i]); }));
  fmt::print("bytes {:.1f}\n", bytes / kWatches);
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

// What the window does in one go, between two frames.
void time_stalls(const std::string& file) {
  const auto scenario = std::make_shared<const Scenario>(load_scenario(file));
  History history{scenario};
  history.play();
  fmt::print("events {}\n", history.records().size());
  const auto time = [](std::string_view name, auto work) {
    const double began = cpu_seconds();
    const auto result = work();
    fmt::print("{} {:.2f}\n", name, cpu_seconds() - began);
  };
  time("chart", [&] { return ChartIndex{history.program(), history.records()}; });
  time("why", [&] { return Inquiry{history}; });
  time("save", [&] { return scenario_json(with_expectations(*scenario)); });
  time("compare", [&] {
    History other{scenario};
    other.play();
    return compare(history, other);
  });
}

// Runs a command with its output thrown away. GNU time counts in steps of 10 ms, which is more than many
// take.
int time_command(char** command) {
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  const auto began = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = 0;
  rusage usage{};
  if (posix_spawnp(&child, command[0], &quiet, nullptr, command, environ) != 0) return 2;
  wait4(child, &status, 0, &usage);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - began;
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  if (status != 0) return 1;
  fmt::print("wall {:.5f}\ncpu {:.5f}\npeak {:.1f}\n", wall.count(),
             seconds(usage.ru_utime) + seconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) / 1024);
  return 0;
}

int measure(std::span<char*> arguments) {
  const std::string_view what = arguments.empty() ? "" : arguments[0];
  if (what == "cost" && arguments.size() > 1) return time_command(&arguments[1]);
  if (what == "watches") {
    time_watch_tables();
  } else if (what == "actions" && arguments.size() == 2) {
    count_actions(arguments[1]);
  } else if (what == "seek" && arguments.size() == 2) {
    time_seeks(arguments[1]);
  } else if (what == "stalls" && arguments.size() == 2) {
    time_stalls(arguments[1]);
  } else {
    fmt::print(stderr,
               "usage: zksim-measure cost COMMAND... | watches | actions FILE | seek FILE | stalls FILE\n");
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace zksim

int main(int argc, char** argv) { return zksim::measure({argv + 1, argv + argc}); }
