#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "sim/model/action.h"
#include "sim/model/event.h"
#include "sim/model/fifo.h"

namespace zksim {

struct World;

using EventKinds = std::uint64_t;
inline constexpr EventKinds kAllEvents = ~EventKinds{0};

[[nodiscard]] constexpr EventKinds event_kinds(std::initializer_list<EventKind> kinds) {
  EventKinds set = 0;
  for (const EventKind kind : kinds) set |= EventKinds{1} << static_cast<unsigned>(kind);
  return set;
}

/// Hears of events as they happen, with the world as it then stands (`world.now` is the time).
class Observer {
 public:
  virtual ~Observer() = default;
  /// Asked once. An event that interests nobody is not even built.
  [[nodiscard]] virtual EventKinds interests() const { return kAllEvents; }
  /// Whether a person will read the events, so that the few texts which only they need are worth building.
  [[nodiscard]] virtual bool narrates() const { return false; }
  virtual void on(const Event& event, const World& world) = 0;

  /// Asked once for each kind. An observer of millions of events can save itself sorting them in `on`.
  using Listener = void (*)(Observer& self, const Event& event, const World& world);
  [[nodiscard]] virtual Listener listener(EventKind kind) const;
};

/// Where an action's effects go: its events to the observers, in the order they were added, and what it made
/// pending to the driver.
class Sink {
 public:
  Sink() = default;
  Sink(std::initializer_list<Observer*> observers) {
    for (Observer* observer : observers) add(*observer);
  }

  void add(Observer& observer);
  [[nodiscard]] bool wants(EventKind kind) const { return (wanted_ & event_kinds({kind})) != 0; }
  [[nodiscard]] bool narrated() const { return narrated_; }

  [[gnu::always_inline]] void tell(const Event& event, const World& world) const {
    for (const auto& [listener, observer] : observers_[static_cast<std::size_t>(event.kind)])
      listener(*observer, event, world);
  }

  Fifo<Pending> pending;  // the driver empties it

 private:
  std::array<std::vector<std::pair<Observer::Listener, Observer*>>, kWords<EventKind>.size()> observers_;
  EventKinds wanted_ = 0;
  bool narrated_ = false;
};

}  // namespace zksim
