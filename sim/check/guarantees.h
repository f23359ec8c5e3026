#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sim/model/sink.h"
#include "sim/program/program.h"

namespace zksim {

// clang-format off
/// What ZooKeeper promises of every run: G1 to G13 of docs/reference/guarantees.md, in that order.
enum class Guarantee : std::uint8_t {
  SerialDispatch, OneTimeTrigger, OncePerNotification, UpdateOrder, EventBeforeData, NoLostWatch,
  SequentialConsistency, SingleSystemImage, AtomicAndDurable, StateEvents, Timeliness, Sessions, ServerTables,
};
template <> inline constexpr auto kWords<Guarantee> = words(
    "serial dispatch", "one-time trigger", "once per notification", "update order", "event before data",
    "no lost watch", "sequential consistency", "single system image", "atomic and durable", "state events",
    "timeliness", "sessions", "server tables");
// clang-format on

[[nodiscard]] inline std::string guarantee_id(Guarantee guarantee) {
  return "G" + std::to_string(static_cast<int>(guarantee) + 1);
}

struct Violation {
  Guarantee guarantee{};
  std::string what;         // in English, with the user's names and paths as they are
  std::uint64_t event = 0;  // from 0; counted only by a checker that hears all
  Millis time = 0;
  Place place;  // of the latest step to start
};

/// "G2 (one-time trigger) is broken at event 41: …", counting events from 1. Safe for a terminal.
[[nodiscard]] std::string describe(const Violation& violation);

/// Checks one run from its first event on. It keeps its own state, and calls none of the model's rules.
class GuaranteeChecker : public Observer {
 public:
  enum class Hears : std::uint8_t {
    Needed,  // the fastest; to number a violation, play again with `broken_guarantees`
    All,     // so that Violation::event indexes History::records()
  };

  explicit GuaranteeChecker(const Program& program, Hears hears = Hears::Needed);
  ~GuaranteeChecker() override;

  void on(const Event& event, const World& world) override;
  [[nodiscard]] Auditor* auditor() override;

  /// The first of each guarantee, in the order they happened.
  [[nodiscard]] const std::vector<Violation>& violations() const;

 private:
  std::unique_ptr<Auditor> auditor_;
  Hears hears_;
};

/// Plays the program under a checker that hears all.
[[nodiscard]] std::vector<Violation> broken_guarantees(const Program& program);

}  // namespace zksim
