#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

// ZooKeeper's enumerations and zksim's verbs, each with the words that scenarios and reports use for it.
namespace zksim {

/// The words for an enumeration's values, in their order.
template <class Enum>
inline constexpr auto kWords = nullptr;

template <class... Text>
constexpr auto words(Text... text) {
  return std::array{std::string_view{text}...};
}

template <class Enum>
[[nodiscard]] constexpr std::string_view word(Enum value) {
  return kWords<Enum>[static_cast<std::size_t>(value)];
}

template <class Enum>
[[nodiscard]] constexpr std::optional<Enum> from_word(std::string_view text) {
  for (std::size_t i = 0; i < kWords<Enum>.size(); ++i) {
    if (kWords<Enum>[i] == text) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

// clang-format off
enum class Release : std::uint8_t { V3_9_5, V3_8_0 };
template <> inline constexpr auto kWords<Release> = words("3.9.5", "3.8.0");

enum class Op : std::uint8_t {
  Create, SetData, Delete, Multi, GetData, Exists, GetChildren, Sync, AddWatch, RemoveWatches, RemoveAllWatches,
  Close, Connect, Run,                                                           // on a client's thread
  Disconnect, Partition, Reconnect, Hold, Release, Expire, Pause, Resume, Kill,  // done to a client
  StopServer, StartServer, Lag,                                                  // done to a server
  Wait, Race, Repeat,
  Check,       // only in a multi
  Throw,       // only in a watcher
  SetWatches,  // only the SendThread sends it
};
template <> inline constexpr auto kWords<Op> = words(
    "create", "setData", "delete", "multi", "getData", "exists", "getChildren", "sync", "addWatch",
    "removeWatches", "removeAllWatches", "close", "connect", "run", "disconnect", "partition", "reconnect",
    "hold", "release", "expire", "pause", "resume", "kill", "stopServer", "startServer", "lag", "wait", "race",
    "repeat", "check", "throw", "setWatches");

enum class Code : std::uint8_t {
  Ok, NoNode, NodeExists, BadVersion, NotEmpty, NoChildrenForEphemerals, BadArguments, NoWatcher,
  ConnectionLoss, SessionExpired,
};
template <> inline constexpr auto kWords<Code> = words(
    "OK", "NONODE", "NODEEXISTS", "BADVERSION", "NOTEMPTY", "NOCHILDRENFOREPHEMERALS", "BADARGUMENTS",
    "NOWATCHER", "CONNECTIONLOSS", "SESSIONEXPIRED");

enum class EventType : std::uint8_t {
  None, NodeCreated, NodeDeleted, NodeDataChanged, NodeChildrenChanged, DataWatchRemoved, ChildWatchRemoved,
  PersistentWatchRemoved,
};
template <> inline constexpr auto kWords<EventType> = words(
    "None", "NodeCreated", "NodeDeleted", "NodeDataChanged", "NodeChildrenChanged", "DataWatchRemoved",
    "ChildWatchRemoved", "PersistentWatchRemoved");

enum class KeeperState : std::uint8_t { SyncConnected, Disconnected, Expired, Closed };
template <> inline constexpr auto kWords<KeeperState> = words("SyncConnected", "Disconnected", "Expired", "Closed");

enum class CreateMode : std::uint8_t { Persistent, Ephemeral, PersistentSequential, EphemeralSequential };
template <> inline constexpr auto kWords<CreateMode> = words(
    "PERSISTENT", "EPHEMERAL", "PERSISTENT_SEQUENTIAL", "EPHEMERAL_SEQUENTIAL");

/// `addWatch` takes the last two.
enum class WatcherMode : std::uint8_t { Standard, Persistent, PersistentRecursive };
template <> inline constexpr auto kWords<WatcherMode> = words("STANDARD", "PERSISTENT", "PERSISTENT_RECURSIVE");

/// What a removal asks for. 3.8.0 has the first three.
enum class WatcherType : std::uint8_t { Data, Children, Any, Persistent, PersistentRecursive };
template <> inline constexpr auto kWords<WatcherType> = words(
    "Data", "Children", "Any", "Persistent", "PersistentRecursive");

/// A server's two WatchManagers (W1).
enum class Manager : std::uint8_t { Data, Child };
template <> inline constexpr auto kWords<Manager> = words("data", "child");

/// A client's five tables in ZKWatchManager (R6).
enum class Table : std::uint8_t { Data, Exist, Child, Persistent, PersistentRecursive };
template <> inline constexpr auto kWords<Table> = words("data", "exist", "child", "persistent", "persistentRecursive");

/// How the model orders what Java takes from a hash table: by watchers' names, and by paths.
enum class AnyOrder : std::uint8_t { Ascending, Descending };
template <> inline constexpr auto kWords<AnyOrder> = words("ascending", "descending");
// clang-format on

[[nodiscard]] constexpr bool is_write(Op op) { return op <= Op::Multi; }
[[nodiscard]] constexpr bool is_read(Op op) { return op >= Op::GetData && op <= Op::GetChildren; }
[[nodiscard]] constexpr bool is_removal(Op op) {
  return op == Op::RemoveWatches || op == Op::RemoveAllWatches;
}
/// A call of the API that has a result code.
[[nodiscard]] constexpr bool is_call(Op op) { return op <= Op::RemoveAllWatches; }
[[nodiscard]] constexpr bool runs_on_thread(Op op) { return op <= Op::Run; }
[[nodiscard]] constexpr bool names_client(Op op) { return op <= Op::Kill; }
[[nodiscard]] constexpr bool names_server(Op op) { return op >= Op::StopServer && op <= Op::Lag; }

[[nodiscard]] constexpr bool is_ephemeral(CreateMode mode) {
  return mode == CreateMode::Ephemeral || mode == CreateMode::EphemeralSequential;
}
[[nodiscard]] constexpr bool is_sequential(CreateMode mode) {
  return mode >= CreateMode::PersistentSequential;
}
[[nodiscard]] constexpr bool is_one_shot(Table table) { return table <= Table::Child; }

/// A set of values of a small enumeration.
template <class Enum>
struct Flags {
  std::uint8_t bits = 0;

  template <class... Values>
  [[nodiscard]] static constexpr Flags of(Values... values) {
    return {static_cast<std::uint8_t>((0U | ... | (1U << static_cast<unsigned>(values))))};
  }
  [[nodiscard]] constexpr bool has(Enum value) const { return !(*this & of(value)).empty(); }
  [[nodiscard]] constexpr bool empty() const { return bits == 0; }
  friend constexpr Flags operator|(Flags a, Flags b) { return {static_cast<std::uint8_t>(a.bits | b.bits)}; }
  friend constexpr Flags operator&(Flags a, Flags b) { return {static_cast<std::uint8_t>(a.bits & b.bits)}; }
  friend constexpr Flags operator-(Flags a, Flags b) { return {static_cast<std::uint8_t>(a.bits & ~b.bits)}; }
  friend constexpr bool operator==(Flags, Flags) = default;
};

using Modes = Flags<WatcherMode>;
using Tables = Flags<Table>;

}  // namespace zksim
