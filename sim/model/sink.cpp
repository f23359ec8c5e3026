#include "sim/model/sink.h"

namespace zksim {

static_assert(kWords<EventKind>.size() <= 64, "EventKinds has one bit a kind");

Observer::Listener Observer::listener(EventKind /*kind*/) const {
  return [](Observer& self, const Event& event, const World& world) { self.on(event, world); };
}

void Sink::add(Observer& observer) {
  const EventKinds interests = observer.interests();
  for (std::size_t kind = 0; kind < observers_.size(); ++kind) {
    if ((interests >> kind & 1U) != 0)
      observers_[kind].emplace_back(observer.listener(static_cast<EventKind>(kind)), &observer);
  }
  wanted_ |= interests;
  narrated_ = narrated_ || observer.narrates();
}

}  // namespace zksim
