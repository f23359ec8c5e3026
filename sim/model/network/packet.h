#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/model/event.h"
#include "sim/model/server/data_tree.h"

namespace zksim {

/// A call of the API, with client paths.
struct Call {
  Op op{};
  CreateMode create_mode{};
  WatcherMode watch_mode = WatcherMode::Standard;
  WatcherType type{};
  bool async = false;
  bool local = false;
  bool lose_reply = false;
  bool report = false;  // its result goes to World::reported
  PathId path;
  TextId data = kEmptyText;
  std::int32_t version = -1;
  WatcherId watcher;
  MultiId multi;
  std::uint32_t context = 0;  // the caller's own, handed to an asynchronous result's callback
};

/// What a call returns. All but `code` is set only if that is OK.
struct Result {
  Code code = Code::Ok;
  PathId created;  // a server path
  TextId data;
  Stat stat;
  std::shared_ptr<const std::vector<PathId>> children;  // server paths, in no promised order
};

/// One of a client's threads: the EventThread of a handle or, without one, the application thread.
struct ThreadId {
  ClientId client;
  HandleId handle;
  friend bool operator==(ThreadId, ThreadId) = default;
};

struct WatchedPath {
  PathId path;
  Table table{};
};

/// What a SetWatches lists, with server paths (L7).
struct WatchBatch {
  Zxid zxid{};
  std::vector<WatchedPath> paths;
};

/// A call in the client's outgoingQueue or pendingQueue (R2).
struct Packet {
  Call call;
  ThreadId caller;
  std::int32_t xid = 0;
};

/// What travels to a server. It has server paths, and no Watcher: only a flag (R2).
struct Request {
  enum class Kind : std::uint8_t { Connect, Call, Close };
  Kind kind = Kind::Call;
  Op op{};
  CreateMode create_mode{};
  WatcherMode watch_mode{};
  WatcherType type{};
  bool watch = false;
  bool lose_reply = false;
  PathId path;
  TextId data;
  std::int32_t version = 0;
  MultiId multi;
  std::int32_t xid = 0;
  SessionId session;                        // for Connect: the one to resume, if any
  Zxid last_zxid{};                         // for Connect
  std::shared_ptr<const WatchBatch> batch;  // for SetWatches
  Millis sent = 0;
};

/// What travels to a client.
struct Response {
  enum class Kind : std::uint8_t { Connected, Expired, Reply, Notification, Close };
  Kind kind = Kind::Reply;
  Op op{};
  EventType type{};
  Reason reason{};  // CatchUp for a notification; why, for Close
  PathId path;      // a server path
  std::int32_t xid = 0;
  Zxid zxid = Zxid::None;
  std::int32_t batch = 0;  // if not 0, shared by notifications whose order ZooKeeper leaves open
  SessionId session;       // for Connected
  Result result;
  Millis sent = 0;
};

}  // namespace zksim
