#include "sim/model/sink.h"

namespace zksim {

static_assert(kWords<EventKind>.size() <= 64, "EventKinds has one bit a kind");

void Sink::add(Observer& observer) {
  if (auditor_ == nullptr && observer.auditor() != nullptr) {
    auditor_ = observer.auditor();
    return;
  }
  const EventKinds interests = observer.interests();
  for (std::size_t kind = 0; kind < observers_.size(); ++kind) {
    if ((interests >> kind & 1U) != 0) observers_[kind].push_back(&observer);
  }
  observed_ |= interests;
  narrated_ = narrated_ || observer.narrates();
}

void Sink::tell(const Event& event, const World& world) const {
  for (Observer* observer : observers_[static_cast<std::size_t>(event.kind)]) observer->on(event, world);
  if (auditor_ == nullptr) return;
  show_world(*auditor_, world);
  audit(*auditor_, event.kind, event, world);
}

}  // namespace zksim
