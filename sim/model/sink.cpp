#include "sim/model/sink.h"

namespace zksim {

void Sink::add(Observer& observer) {
  const EventKinds interests = observer.interests();
  for (std::size_t kind = 0; kind < observers_.size(); ++kind) {
    if ((interests >> kind & 1U) != 0) observers_[kind].push_back(&observer);
  }
  wanted_ |= interests;
  narrated_ = narrated_ || observer.narrates();
}

}  // namespace zksim
