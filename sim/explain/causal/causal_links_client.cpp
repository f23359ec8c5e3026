// The causes of what happens at a client.
#include <algorithm>

#include "sim/explain/causal/causal_links.h"

namespace zksim::causal {

void Linker::link_deed(const Event& event, bool on_event_thread) {
  if (!event.client) return link(in_action(StepStarted));
  ClientMarks& client = clients_[event.client];
  if (on_event_thread) return link(client.event_thread);
  const Mark before = std::exchange(client.application, now_);
  link(either(in_action(StepStarted), before));
}

void Linker::link_return(const Event& event) {
  ClientMarks& client = clients_[event.client];
  (event.on_event_thread ? client.event_thread : client.application) = now_;
  const auto finish = std::find_if(client.unreturned.begin(), client.unreturned.end(), [&](Mark mark) {
    return at(mark).op == event.op && at(mark).path == event.path;
  });
  if (finish == client.unreturned.end()) return;
  link(*finish);
  client.unreturned.erase(finish);
}

void Linker::link_send_thread(const Event& event) {
  HandleMarks& handle = handles_[event.handle];
  const Mark refused_at_once = in_action(CallMade);
  const bool is_own = refused_at_once && at(refused_at_once).handle == event.handle;
  link(is_own ? refused_at_once : handle.news, is_own || is_in_action(handle.news) ? Tie::Stage : Tie::Fault);
  if (event.kind == WatcherStored) stored_.try_emplace(client_key(event, event.path, event.table), now_);
  if (event.kind == WatcherRemoved) {
    link(found(stored_, client_key(event, event.path, event.table)), Tie::Watch);
    stored_.erase(client_key(event, event.path, event.table));
    taken_.grow_to(event.watcher) = now_;
  }
  if (event.kind != CallFinished) return;
  if (!event.async) clients_[event.client].unreturned.push_back(now_);
  if (event.xid == 0 && !is_own) link(take(handle.outgoing), Tie::Setting);
  if (event.xid != 0 && !is_in_action(journey(event))) link(journey(event), Tie::Setting);
}

Mark Linker::registration(const Event& queued) {
  if (queued.type == EventType::None) return {};
  if (const Mark taken = taken_.grow_to(queued.watcher); is_in_action(taken)) return taken;
  return covering(stored_, queued, client_key);
}

void Linker::link_callback(const Event& event) {
  HandleMarks& handle = handles_[event.handle];
  ClientMarks& client = clients_[event.client];
  if (event.kind == CallbackQueued || event.kind == ResultQueued) {
    handle.callbacks.push(now_);
    link(last(event.kind == CallbackQueued ? EventQueued : CallFinished));
    link(registration(event), Tie::Watch);
  } else if (event.kind == CallbackStarted) {
    const Mark queued = take(handle.callbacks);
    link(queued, Tie::Queue);
    if (handle.ended > queued) link(handle.ended, Tie::Turn);
    handle.started = client.event_thread = now_;
    client.running.push_back(now_);
  } else {
    link(handle.started);
    if (event.kind == CallbackEnded) handle.ended = now_;
    std::erase(client.running, handle.started);
    client.event_thread = client.running.empty() ? Mark{} : client.running.back();
  }
}

void Linker::link_handle(const Event& event) {
  HandleMarks& handle = handles_[event.handle];
  const ClientMarks& client = clients_[event.client];
  if (event.kind == HandleOpened) {
    handle.unconnected = now_;
    return link_deed(event, client.event_thread && !in_action(StepStarted));
  }
  if (event.kind == AttemptStarted) {
    handle.attempt = now_;
    return link(handle.unconnected);
  }
  if (event.kind == ConnectSent) {
    connections_[event.connection].handshake = now_;
    link(handle.attempt);
    return link(client.link, Tie::Setting);
  }
  if (event.kind == Connected) {
    connections_[event.connection].established = true;
    move(connections_[event.connection].handshake, Tie::Message);
  } else {
    link_hang_up(event);
  }
  handle.news = now_;
}

void Linker::link_hang_up(const Event& event) {
  HandleMarks& handle = handles_[event.handle];
  ConnectionMarks none;
  ConnectionMarks& connection = event.connection ? connections_[event.connection] : none;
  const Mark fault = either(clients_[event.client].fault, last(ServerFault));
  switch (event.reason) {  // clang-format off
      case Reason::PeerClosed: case Reason::ReplyLost: link(connection.closed, Tie::Message); break;
      case Reason::ToldExpired: link(connection.handshake, Tie::Message); break;
      case Reason::Closing: link(handle.news); break;
      case Reason::Cut: link(clients_[event.client].link, Tie::Fault); break;
      case Reason::Refused: case Reason::ConnectTimeout: link(handle.attempt); link(fault, Tie::Setting); break;
      case Reason::TooLarge: link(handle.calls.empty() ? Mark{} : handle.calls.back(), Tie::Fault); break;
      default: link(fault, Tie::Fault);
    }  // clang-format on
  if (connection.established) handle.unconnected = now_;
  connection.closed = either(connection.closed, now_);
}

}  // namespace zksim::causal
