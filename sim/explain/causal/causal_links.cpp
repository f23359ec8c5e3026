#include "sim/explain/causal/causal_links.h"

#include <algorithm>

namespace zksim::causal {

CausalLinks Linker::links() && {
  for (now_ = Mark::at(0); now_.index < records_.size(); ++now_.index) {
    const Event& event = records_[now_.index].event;
    if (event.client) clients_.grow_to(event.client);
    if (event.handle) handles_.grow_to(event.handle);
    if (event.connection) connections_.grow_to(event.connection);
    link_event(event);
    last_[static_cast<std::size_t>(event.kind)] = now_;
  }
  return std::move(links_);
}

Mark& Linker::journey(const Event& event) {
  if (event.xid == 0) return connections_[event.connection].handshake;
  std::vector<Mark>& calls = handles_[event.handle].calls;
  calls.resize(std::max(calls.size(), static_cast<std::size_t>(event.xid) + 1));
  return calls[static_cast<std::size_t>(event.xid)];
}

void Linker::link_event(const Event& event) {
  switch (event.kind) {  // clang-format off
      case StepStarted: case Settled: case OrderForced: case Pinged: return;
      case Ignored: case CallMade: case Published: return link_deed(event, event.on_event_thread);
      case WatchWrapped: case WatchersLookedUp: return link(previous());
      case PacketQueued: handles_[event.handle].outgoing.push(now_); return link(previous());
      case CallReturned: return link_return(event);
      case RequestSent: case RequestReceived: case RequestWaits: case ReplySent: case ReplyReceived:
        return link_call(event);
      case WatcherStored: case WatcherNotStored: case WatcherRemoved: case CallFinished: case EventQueued:
      case StateEventSkipped: return link_send_thread(event);
      case NotificationSent: case NotificationSuppressed: case WatchAdded: case WatchRemoved:
        return link_server_watch(event);
      case NotificationReceived:
        handles_[event.handle].news = now_;
        return link(take(connections_[event.connection].notifications), Tie::Message);
      case CallbackQueued: case ResultQueued: case CallbackStarted: case CallbackThrew: case CallbackEnded:
        return link_callback(event);
      case HandleOpened: case AttemptStarted: case ConnectSent: case Connected: case ConnectionLost:
      case HandleEnded: return link_handle(event);
      case ConnectRefused: case SessionAttached: case SessionExpired: return link_session(event);
      case ConnectionClosed: return link_close(event);
      case TxnOrdered: case ChangeOrdered: case TxnApplied: case NodeChanged: return link_log(event);
      case WatchTriggered: return link(last(NodeChanged));
      case MessageLost: return link_loss(event);
      case ClientFault: return link_fault(event);
      case ServerFault: return link(in_action(StepStarted));
      case ServingStopped: case LeaderElected: case ServingStarted: return link(last(ServerFault), Tie::Fault);
    }  // clang-format on
}

void Linker::link_fault(const Event& event) {
  ClientMarks& client = clients_[event.client];
  if (event.op <= Op::Release) client.link = now_;
  if (event.op != Op::Reconnect && event.op != Op::Release && event.op != Op::Resume) client.fault = now_;
  if (event.op == Op::Kill) client = {.link = client.link, .fault = now_};
  link(in_action(StepStarted));
}

void Linker::link_call(const Event& event) {
  HandleMarks& handle = handles_[event.handle];
  Fifo<Mark>& unanswered = connections_[event.connection].unanswered;
  Mark& call = journey(event);
  if (event.kind == RequestSent) call = event.op == Op::SetWatches ? handle.news : take(handle.outgoing);
  if (event.kind == RequestReceived) unanswered.push(now_);
  if (event.kind == ReplySent && take(unanswered) && is_write(event.op)) call = last(TxnApplied);
  if (event.kind == ReplyReceived) handle.news = now_;
  move(call, event.kind == RequestReceived || event.kind == ReplyReceived ? Tie::Message : Tie::Queue);
}

bool Linker::is_lost_at_once(Mark sent) const {
  const Mark next{sent.index + 1};
  return at(sent).kind == NotificationSent && next.index < records_.size() && at(next).kind == MessageLost &&
         records_[next.index].action == records_[sent.index].action;
}

void Linker::link_log(const Event& event) {
  const auto zxid = static_cast<std::size_t>(event.zxid);
  if (event.kind == TxnOrdered) {
    txns_.resize(zxid + 1, now_);
    if (event.connection) return move(journey(event), event.xid == 0 ? Tie::Message : Tie::Stage);
    return link(event.client ? last(SessionExpired) : Mark{});
  }
  if (event.kind == ChangeOrdered) return link(txns_[zxid]);
  // A transaction's changes follow it directly, and are applied in that order.
  change_ = event.kind == TxnApplied ? txns_[zxid] : Mark{change_.index + 1};
  link(change_, Tie::Log);
}

void Linker::link_loss(const Event& event) {
  ConnectionMarks& connection = connections_[event.connection];
  if (event.type == EventType::None) {
    move(journey(event), Tie::Message);
  } else {
    link(is_lost_at_once(previous()) ? previous() : take(connection.notifications), Tie::Message);
  }
  const bool by_link = event.reason == Reason::Cut || event.reason == Reason::Silent;
  link(by_link ? clients_[event.client].link : either(connection.closed, handles_[event.handle].expiry),
       Tie::Setting);
}

}  // namespace zksim::causal
