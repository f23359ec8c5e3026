#include "sim/explain/causal/edges.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <boost/container_hash/hash.hpp>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/base/fifo.h"

namespace zksim {
namespace {

using Mark = Id<struct RecordTag>;  // a record, or none

// The records that later ones may follow from.

struct ClientMarks {
  Mark link;                  // what was last done to it
  Mark fault;                 // the last that was no mending
  Mark application;           // what that thread last did
  Mark event_thread;          // likewise, while a callback runs
  std::vector<Mark> running;  // an old handle may still be in a callback beside the new one
  std::vector<Mark> unreturned;
};

struct HandleMarks {
  Mark unconnected;  // why it has no connection
  Mark attempt;
  Mark news;  // what its SendThread last learned
  Mark expiry;
  Mark started;
  Mark ended;
  Fifo<Mark> outgoing;
  Fifo<Mark> callbacks;
  std::vector<Mark> calls;  // by xid: how far each has come
};

struct ConnectionMarks {
  Mark handshake;
  Mark closed;  // by the end that did so first
  Mark fired;
  bool established = false;
  Fifo<Mark> unanswered;
  Fifo<Mark> notifications;
};

/// Works out each record's causes from the records before it, in one pass.
class Linker {
 public:
  Linker(std::span<const Record> records, const Pool& pool) : records_{records}, pool_{pool} {}
  CausalLinks links() && {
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

 private:
  using enum EventKind;

  /// Handle, path, watcher and table; or connection, path, mode and manager.
  using WatchKey = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, int>;
  using Registrations = tsl::robin_pg_map<WatchKey, Mark, boost::hash<WatchKey>>;

  [[nodiscard]] const Event& at(Mark mark) const { return records_[mark.index].event; }
  [[nodiscard]] bool is_in_action(Mark mark) const {
    return mark && records_[mark.index].action == records_[now_.index].action;
  }
  [[nodiscard]] Mark last(EventKind kind) const { return last_[static_cast<std::size_t>(kind)]; }
  [[nodiscard]] Mark in_action(EventKind kind) const {
    return is_in_action(last(kind)) ? last(kind) : Mark{};
  }
  [[nodiscard]] Mark previous() const { return Mark{now_.index - 1}; }
  [[nodiscard]] static Mark either(Mark first, Mark second) { return first ? first : second; }
  [[nodiscard]] static Mark take(Fifo<Mark>& queue) { return queue.empty() ? Mark{} : queue.pop(); }

  void link(Mark cause, Tie tie = Tie::Stage) {
    if (!cause) return;
    links_.ends.emplace_back(cause.index, now_.index);
    links_.ties.push_back(tie == Tie::Queue && is_in_action(cause) ? Tie::Stage : tie);
  }
  /// This record is the next stop of whatever `mark` follows.
  void move(Mark& mark, Tie tie = Tie::Stage) { link(std::exchange(mark, now_), tie); }
  Mark& journey(const Event& event) {
    if (event.xid == 0) return connections_[event.connection].handshake;
    std::vector<Mark>& calls = handles_[event.handle].calls;
    calls.resize(std::max(calls.size(), static_cast<std::size_t>(event.xid) + 1));
    return calls[static_cast<std::size_t>(event.xid)];
  }

  void link_event(const Event& event) {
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

  /// Something that a step or a thread does.
  void link_deed(const Event& event, bool on_event_thread) {
    if (!event.client) return link(in_action(StepStarted));
    ClientMarks& client = clients_[event.client];
    if (on_event_thread) return link(client.event_thread);
    const Mark before = std::exchange(client.application, now_);
    link(either(in_action(StepStarted), before));
  }

  void link_fault(const Event& event) {
    ClientMarks& client = clients_[event.client];
    if (event.op <= Op::Release) client.link = now_;
    if (event.op != Op::Reconnect && event.op != Op::Release && event.op != Op::Resume) client.fault = now_;
    if (event.op == Op::Kill) client = {.link = client.link, .fault = now_};
    link(in_action(StepStarted));
  }

  void link_return(const Event& event) {
    ClientMarks& client = clients_[event.client];
    (event.on_event_thread ? client.event_thread : client.application) = now_;
    const auto finish = std::find_if(client.unreturned.begin(), client.unreturned.end(), [&](Mark mark) {
      return at(mark).op == event.op && at(mark).path == event.path;
    });
    if (finish == client.unreturned.end()) return;
    link(*finish);
    client.unreturned.erase(finish);
  }

  void link_call(const Event& event) {
    HandleMarks& handle = handles_[event.handle];
    Fifo<Mark>& unanswered = connections_[event.connection].unanswered;
    Mark& call = journey(event);
    if (event.kind == RequestSent) call = event.op == Op::SetWatches ? handle.news : take(handle.outgoing);
    if (event.kind == RequestReceived) unanswered.push(now_);
    if (event.kind == ReplySent && take(unanswered) && is_write(event.op)) call = last(TxnApplied);
    if (event.kind == ReplyReceived) handle.news = now_;
    move(call, event.kind == RequestReceived || event.kind == ReplyReceived ? Tie::Message : Tie::Queue);
  }

  static WatchKey client_key(const Event& event, PathId path, Table table) {
    return {event.handle.index, path.index, event.watcher.index, static_cast<int>(table)};
  }
  static Mark found(const Registrations& registrations, const WatchKey& key) {
    const auto place = registrations.find(key);
    return place == registrations.end() ? Mark{} : place->second;
  }
  /// The persistent watch on a path, or else the nearest recursive one. `Kind` is Table or WatcherMode.
  template <class Kind>
  Mark covering(const Registrations& registrations, const Event& event,
                WatchKey (*key)(const Event&, PathId, Kind)) const {
    Mark mark = found(registrations, key(event, event.path, Kind::Persistent));
    for (PathId path = event.path; path && !mark; path = pool_.parent(path)) {
      mark = found(registrations, key(event, path, Kind::PersistentRecursive));
    }
    return mark;
  }
  void link_send_thread(const Event& event) {
    HandleMarks& handle = handles_[event.handle];
    const Mark refused_at_once = in_action(CallMade);
    const bool is_own = refused_at_once && at(refused_at_once).handle == event.handle;
    link(is_own ? refused_at_once : handle.news,
         is_own || is_in_action(handle.news) ? Tie::Stage : Tie::Fault);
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

  /// What put the watcher among those picked for a node's event.
  Mark registration(const Event& queued) {
    if (queued.type == EventType::None) return {};
    if (const Mark taken = taken_.grow_to(queued.watcher); is_in_action(taken)) return taken;
    return covering(stored_, queued, client_key);
  }

  void link_callback(const Event& event) {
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

  void link_server_watch(const Event& event) {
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

  static WatchKey server_key(const Event& event, PathId path, WatcherMode mode) {
    return {event.connection.index, path.index, static_cast<std::uint32_t>(mode),
            static_cast<int>(event.manager)};
  }
  void link_modes(const Event& event) {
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

  /// What put the connection among those that a write notifies (W3).
  [[nodiscard]] Mark entry_found(const Event& sent) const {
    if (const Mark fired = connections_[sent.connection].fired; fired && fired > last(WatchersLookedUp))
      return fired;
    return covering(added_, sent, server_key);
  }

  /// Such a notification overtakes any that wait for a paused client.
  [[nodiscard]] bool is_lost_at_once(Mark sent) const {
    const Mark next{sent.index + 1};
    return at(sent).kind == NotificationSent && next.index < records_.size() &&
           at(next).kind == MessageLost && records_[next.index].action == records_[sent.index].action;
  }

  void link_handle(const Event& event) {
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

  void link_hang_up(const Event& event) {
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

  void link_session(const Event& event) {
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

  void link_close(const Event& event) {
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

  void link_log(const Event& event) {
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

  void link_loss(const Event& event) {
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

  std::span<const Record> records_;
  const Pool& pool_;
  CausalLinks links_;
  Mark now_;
  Mark change_;
  std::array<Mark, kWords<EventKind>.size()> last_;
  IdVector<ClientId, ClientMarks> clients_;
  IdVector<HandleId, HandleMarks> handles_;
  IdVector<ConnectionId, ConnectionMarks> connections_;
  IdVector<WatcherId, Mark> taken_;
  std::vector<Mark> txns_;  // by zxid
  Registrations stored_;
  Registrations added_;
};

}  // namespace

CausalLinks find_edges(std::span<const Record> records, const Pool& pool) {
  return Linker{records, pool}.links();
}

}  // namespace zksim
