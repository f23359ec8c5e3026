#pragma once

#include <cstdint>

#include "sim/model/ids.h"
#include "sim/model/vocabulary.h"

namespace zksim {

/// What happened, one stage at a time. Each is told right after the world has changed by it.
///
/// Events at a client have `client` and `handle`, and their `path` is relative to the chroot. Events at a
/// server have `server` and server paths; those about a connection add `connection`, `client` and `handle`.
/// The other fields that count are listed with each kind.
enum class EventKind : std::uint8_t {
  // The scenario. `amount` is the step's number (Program::step).
  StepStarted,  // op, version (the repeat's {i}, else 0); any step, at any depth. A group's step
                // starts once, but in a race once for each member, who is then `client`
  Settled,      // nothing is under way; amount is the outermost step that ends here (-1: the start-up), and
                // version is 1 if that is a top-level step or the start-up. A repeat's steps end with it
  OrderForced,  // a schedule or the explorer picks the order from here on, so timers may run early or late
  Ignored,      // client or server, op, reason: there was nothing for the op to do

  // A client's thread. `handle` is the one called; `on_event_thread` tells which thread calls.
  CallMade,      // op, path, data, version, watcher, async, modes (addWatch), amount (parts of a multi)
  WatchWrapped,  // op, path, watcher: the request is marked and the WatchRegistration made (R1)
  PacketQueued,  // op, path: in outgoingQueue (R2)
  CallReturned,  // op, path, code, data, version: a synchronous call's thread goes on (O4). In a
                 // narrated run, data is also the first few children or the path made, here and in a callback

  // The SendThread.
  RequestSent,       // connection, server, op, path, xid, watcher; now in pendingQueue (R3). For SetWatches:
                     // zxid (the last one seen), amount (paths)
  ReplyReceived,     // connection, server, op, path, xid, code, zxid, data, version, amount: as in ReplySent
  WatcherStored,     // path, watcher, table, repeat (it was there already) (R5)
  WatcherNotStored,  // op, path, watcher, code (R6)
  CallFinished,  // op, path, code, async, xid (0 if never sent), reason (Closing, Dead: it failed at once)
  NotificationReceived,  // connection, server, type, path, zxid, reason (CatchUp)
  WatcherRemoved,        // path, watcher, table, type, reason (Fired, Removal, NoAutoReset); told before
                         // EventQueued
  EventQueued,        // type, state, path, amount (watchers picked, perhaps 0) (M6); then for each of them:
  CallbackQueued,     // type, state, path, watcher
  StateEventSkipped,  // state, reason (Repeated: M7; Dead: the EventThread has ended, O9)
  ResultQueued,       // op, path, code: an asynchronous result (O5); reason Dead if it will run inline (O9)

  // The EventThread. A watcher's callback has watcher, type, state and path; an asynchronous result has
  // async, op, code, path, data and version.
  CallbackStarted,  // repeat: ZooKeeper leaves its order with the callback before it open
  CallbackThrew,    // watcher, reason (BadPath, or None for a `throw`) (O7); CallbackEnded follows
  CallbackEnded,

  // A handle's life.
  HandleOpened,    // amount (the timeout asked for)
  AttemptStarted,  // server (K5)
  ConnectSent,     // connection, server, session (none at first), zxid (the last one seen) (L4)
  Connected,       // connection, server, session, amount (negotiated timeout), repeat (a reconnect)
  Pinged,          // connection, server, session, version (how many since the last such event), amount (when
                   // the last was sent), repeat (it was answered): idle pings are told in bulk, late (K4)
  ConnectionLost,  // connection (none for a failed attempt), server, reason
  HandleEnded,     // reason (ToldExpired, GaveUp, Closing, Killed)

  // A server's requests.
  RequestReceived,  // session, op, path, xid; it touches the session (K7)
  RequestWaits,     // op, path, xid: for this server to apply the session's write or sync (E2, E9)
  ReplySent,  // op, path, xid, code, zxid, and if OK: data and version (reads, setData), or for getChildren
              // version (how many), amount (the sum of Spread over their PathIds' indexes) and, in a
              // narrated run, data (the first few names). For a create, `path` is the node made
  ConnectRefused,    // reason (Behind: E3; NotServing: E7; ToldExpired: L4)
  SessionAttached,   // session, amount (timeout), repeat (a reconnect); it touches the session
  ConnectionClosed,  // reason; WatchRemoved follows for each entry (W6)

  // The log. The leader orders a transaction once; then each server applies it.
  TxnOrdered,  // server (leader), connection, client, handle, session, op, path, xid, zxid, code. Op::Connect
  // opens a session and Op::Close ends one (reason Closing, Timeout or Forced). The scenario's `tree`
  // is made first, by transactions of no client
  ChangeOrdered,  // after its TxnOrdered: op (Create, SetData, Delete), path, data, version, zxid,
                  // session (owner of an ephemeral node)
  TxnApplied,     // client, session, op, zxid, code
  NodeChanged,    // after its TxnApplied: as ChangeOrdered, and client (the writer)

  // A server's watches.
  WatchAdded,  // manager, path, modes (all it now has), repeat (no change), reason (CatchUp; Overwritten: V1)
  WatchTriggered,          // manager, type, path, zxid: the WatchedEvent is built (T1 to T3)
  WatchersLookedUp,        // manager, type, path, zxid, amount (connections found, perhaps 0) (W3)
  WatchRemoved,            // manager, path, modes (those left), reason (Fired, Removal, ConnectionClosed)
  NotificationSent,        // manager, type, path, zxid, reason (CatchUp, when zxid is none) (T6, L8)
  NotificationSuppressed,  // manager, type, path, zxid: the data manager has told this connection (W4)

  // Sessions, faults and the ensemble.
  SessionExpired,  // server (leader), client, handle, session, reason (Timeout, Forced); its TxnOrdered
                   // follows
  MessageLost,  // client, handle, connection, server, repeat (it was for the client), reason, and as when it
                // was sent: op and xid, or type and zxid; path is a server path
  ClientFault,  // client, op (Disconnect to Kill, but not Expire)
  ServerFault,  // server, op, amount (lag)
  ServingStopped,  // server: stopped, or without leader or quorum (E7)
  LeaderElected,   // server; every session gets a new deadline (E8)
  ServingStarted,  // server, zxid: it has caught up with the log

  // Scripts.
  Published,  // client, data (the value as text), amount (the name's TextId index), repeat (shared)
};

// clang-format off
template <> inline constexpr auto kWords<EventKind> = words(
    "StepStarted", "Settled", "OrderForced", "Ignored", "CallMade", "WatchWrapped", "PacketQueued", "CallReturned",
    "RequestSent", "ReplyReceived", "WatcherStored", "WatcherNotStored", "CallFinished", "NotificationReceived",
    "WatcherRemoved", "EventQueued", "CallbackQueued", "StateEventSkipped", "ResultQueued", "CallbackStarted",
    "CallbackThrew", "CallbackEnded", "HandleOpened", "AttemptStarted", "ConnectSent", "Connected", "Pinged",
    "ConnectionLost", "HandleEnded", "RequestReceived", "RequestWaits", "ReplySent", "ConnectRefused",
    "SessionAttached", "ConnectionClosed", "TxnOrdered", "ChangeOrdered", "TxnApplied", "NodeChanged", "WatchAdded",
    "WatchTriggered", "WatchersLookedUp", "WatchRemoved", "NotificationSent", "NotificationSuppressed",
    "SessionExpired", "MessageLost", "ClientFault", "ServerFault", "ServingStopped", "LeaderElected",
    "ServingStarted", "Published");
static_assert(word(EventKind::Published) == "Published");

enum class Reason : std::uint8_t {
  None,
  Fired, Removal, ConnectionClosed, NoAutoReset, CatchUp, Overwritten,  // watches
  Cut,             // the link was cut, or reset after a partition
  Silent,          // the link is partitioned
  PeerClosed,      // the other end closed the connection
  Refused,         // nobody accepted the attempt
  ReadTimeout,     // K2
  ConnectTimeout,  // K3
  Idle,            // K8
  TooLarge,        // P10
  ReplyLost,       // "lose": "reply"
  Replaced,        // the session has a newer connection (L4, E6)
  Behind, NotServing,
  Timeout, Forced,  // how a session expired
  ToldExpired,     // X2, X3
  GaveUp,          // K9
  Closing,         // close()
  Dead,            // the handle is closed or expired
  Killed,          // the process is dead
  Repeated,        // it is so already
  BadPath,         // P2
};
template <> inline constexpr auto kWords<Reason> = words(
    "None", "Fired", "Removal", "ConnectionClosed", "NoAutoReset", "CatchUp", "Overwritten", "Cut", "Silent",
    "PeerClosed", "Refused", "ReadTimeout", "ConnectTimeout", "Idle", "TooLarge", "ReplyLost", "Replaced", "Behind",
    "NotServing", "Timeout", "Forced", "ToldExpired", "GaveUp", "Closing", "Dead", "Killed", "Repeated", "BadPath");
static_assert(word(Reason::BadPath) == "BadPath");
// clang-format on

/// Plain data, so that a run which nobody reads builds no text.
struct Event {
  EventKind kind{};
  Reason reason = Reason::None;
  ClientId client;
  HandleId handle;
  ServerId server;
  ConnectionId connection;
  SessionId session;
  PathId path;
  WatcherId watcher;
  TextId data;
  std::int32_t version = 0;
  std::int32_t xid = 0;
  Zxid zxid = Zxid::None;
  Op op{};
  Code code = Code::Ok;
  EventType type = EventType::None;
  KeeperState state = KeeperState::SyncConnected;
  Manager manager{};
  Table table{};
  Modes modes;
  bool async = false;
  bool on_event_thread = false;
  bool repeat = false;
  std::int64_t amount = 0;

  friend bool operator==(const Event&, const Event&) = default;
};

}  // namespace zksim
