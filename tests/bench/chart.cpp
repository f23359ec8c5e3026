// Times the sequence chart on a run of 1,000 clients and a million events.
#include "sim/explain/chart/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "sim/play/history.h"
#include "sim/scenario/reader.h"
#include "sim/text/wrap.h"

namespace zksim {
namespace {

/// Each round ends in a mass reconnect, whose jitter keeps the clients' marks from merging.
constexpr std::string_view kRun = R"({
  "tree": {"/a": ""},
  "clients": {"bob": {}, "reader": {"count": 1000}},
  "steps": [{"op": "repeat", "times": 22, "steps": [
    {"client": "reader", "op": "getData", "path": "/a", "watch": "w"},
    {"client": "reader", "op": "disconnect"},
    {"client": "bob", "op": "setData", "path": "/a", "data": "v{i}"},
    {"client": "reader", "op": "reconnect"}]}]})";

double cpu_ms() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

float measure(std::string_view text, Typeface /*face*/, float size) {
  return 0.6F * size * static_cast<float>(columns(text));
}

void time_views(const History& history, const ChartOptions& options) {
  const double start = cpu_ms();
  const ChartIndex index{history.program(), history.records(), options};
  fmt::print("{}: index {:.0f} ms\n", options.unfolded.empty() ? "folded" : "unfolded", cpu_ms() - start);
  for (const double zoom : {0.0, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 10.0}) {
    std::vector<double> times;
    for (int place = 0; place < 100; ++place) {
      const Viewport view{.width = 2560,
                          .height = 700,
                          .from = index.length() * place / 100,
                          .zoom = zoom,
                          .scroll = 500.0F * static_cast<float>(place)};
      const double before = cpu_ms();
      if (!lay_out(index, view, measure).rows.empty()) times.push_back(cpu_ms() - before);
    }
    std::sort(times.begin(), times.end());
    fmt::print("  zoom {:<5} median {:.2f} ms, slowest {:.2f} ms\n", zoom, times[times.size() / 2],
               times.back());
  }
}

}  // namespace
}  // namespace zksim

int main() {
  zksim::History history{std::make_shared<const zksim::Scenario>(zksim::parse_scenario(zksim::kRun))};
  history.play();
  fmt::print("{} events\n", history.records().size());
  zksim::time_views(history, {});
  zksim::time_views(history, {.unfolded = {1}});
}
