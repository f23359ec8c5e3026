// The causes of what happens to a server's watches, sessions and connections.
#include "sim/explain/causal/causal_links.h"

namespace zksim::causal {

void Linker::link_server_watch(const Event& event) {
  ConnectionMarks& connection = connections_[event.connection];
  const bool by_write = event.reason == Reason::Fired || event.zxid != Zxid::None;
  if (by_write || event.reason == Reason::ConnectionClosed) {
    link(last(by_write ? WatchersLookedUp : ConnectionClosed));
  } else if (!connection.unanswered.empty()) {
    link(connection.unanswered.front(), Tie::Queue);
  }
  if (event.kind == WatchAdded || event.kind == WatchRemoved) return link_modes(event);
  if (by_write) link(entry_found(event), Tie::Watch);
  if (event.kind == NotificationSent && !is_lost_at_once(now_)) connection.notifications.push(now_);
}

void Linker::link_modes(const Event& event) {
  for (const WatcherMode mode :
       {WatcherMode::Standard, WatcherMode::Persistent, WatcherMode::PersistentRecursive}) {
    const WatchKey key = server_key(event, event.path, mode);
    if (event.modes.has(mode)) {
      added_.try_emplace(key, now_);
    } else {
      link(found(added_, key), Tie::Watch);
      added_.erase(key);
    }
  }
  if (event.reason == Reason::Fired) connections_[event.connection].fired = now_;
}

Mark Linker::entry_found(const Event& sent) const {
  if (const Mark fired = connections_[sent.connection].fired; fired && fired > last(WatchersLookedUp))
    return fired;
  return covering(added_, sent, server_key);
}

void Linker::link_session(const Event& event) {
  HandleMarks& handle = handles_[event.handle];
  if (event.kind == SessionExpired) {
    handle.expiry = now_;
    if (event.reason == Reason::Forced) return link(in_action(StepStarted));
    return link(either(clients_[event.client].fault, handle.unconnected), Tie::Fault);
  }
  move(connections_[event.connection].handshake,
       event.kind == SessionAttached && !event.repeat ? Tie::Log : Tie::Message);
  if (event.reason == Reason::ToldExpired) link(handle.expiry, Tie::Setting);
}

void Linker::link_close(const Event& event) {
  ConnectionMarks& connection = connections_[event.connection];
  const Mark request = connection.unanswered.empty() ? Mark{} : connection.unanswered.front();
  switch (event.reason) {  // clang-format off
      case Reason::Cut: link(clients_[event.client].link, Tie::Fault); break;
      case Reason::Idle: link(clients_[event.client].fault, Tie::Fault); break;
      case Reason::PeerClosed: link(connection.closed, Tie::Message); break;
      case Reason::ReplyLost: link(request, Tie::Queue); break;
      case Reason::Replaced: link(either(in_action(RequestReceived), handles_[event.handle].attempt)); break;
      case Reason::TooLarge: link(handles_[event.handle].calls.back(), Tie::Message); break;
      default: link(either(in_action(ConnectRefused), either(in_action(TxnApplied), last(ServingStopped))));
    }  // clang-format on
  connection.closed = either(connection.closed, now_);
}

}  // namespace zksim::causal
