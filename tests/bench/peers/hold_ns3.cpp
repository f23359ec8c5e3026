// The hold model on ns-3's best scheduler: a fixed number of empty events is pending, and each one that fires
// schedules one more after an exponentially distributed delay. Prints events per CPU second.
#include <ns3/nstime.h>
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

namespace {

constexpr std::uint64_t kWarmUp = 1U << 18U;
constexpr std::uint64_t kEvents = 1U << 22U;

// Tabulated, so that drawing one costs next to nothing.
std::array<std::uint32_t, 4096> delays;
std::uint64_t random_bits = 1;
std::uint64_t fired = 0;
std::clock_t began = 0;

void fire() {
  if (++fired == kWarmUp) began = std::clock();
  if (fired == kWarmUp + kEvents) {
    std::printf("rate %.0f\n",
                kEvents * static_cast<double>(CLOCKS_PER_SEC) / static_cast<double>(std::clock() - began));
    std::fflush(stdout);
    std::_Exit(0);
  }
  random_bits = random_bits * 6364136223846793005U + 1442695040888963407U;
  ns3::Simulator::Schedule(ns3::TimeStep(delays[random_bits >> 52U]), &fire);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (std::size_t i = 0; i < delays.size(); ++i) {
    delays[i] =
        1 + static_cast<std::uint32_t>(-1e6 * std::log((static_cast<double>(i) + 0.5) / delays.size()));
  }
  ns3::Simulator::SetScheduler(ns3::ObjectFactory("ns3::PriorityQueueScheduler"));
  for (int pending = std::stoi(argv[1]); pending > 0; --pending) fire();
  ns3::Simulator::Run();
  return 1;
}
