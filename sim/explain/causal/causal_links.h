#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <boost/container_hash/hash.hpp>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/base/fifo.h"
#include "sim/explain/causal/causal_graph.h"

namespace zksim::causal {

/// The edges of a causal graph, side by side.
struct CausalLinks {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ends;  // cause and effect
  std::vector<Tie> ties;
};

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
  CausalLinks links() &&;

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
  Mark& journey(const Event& event);
  void link_event(const Event& event);
  /// Something that a step or a thread does.
  void link_deed(const Event& event, bool on_event_thread);
  void link_fault(const Event& event);
  void link_return(const Event& event);
  void link_call(const Event& event);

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
  void link_send_thread(const Event& event);
  /// What put the watcher among those picked for a node's event.
  Mark registration(const Event& queued);
  void link_callback(const Event& event);
  void link_server_watch(const Event& event);

  static WatchKey server_key(const Event& event, PathId path, WatcherMode mode) {
    return {event.connection.index, path.index, static_cast<std::uint32_t>(mode),
            static_cast<int>(event.manager)};
  }
  void link_modes(const Event& event);
  /// What put the connection among those that a write notifies (W3).
  [[nodiscard]] Mark entry_found(const Event& sent) const;
  /// Such a notification overtakes any that wait for a paused client.
  [[nodiscard]] bool is_lost_at_once(Mark sent) const;
  void link_handle(const Event& event);
  void link_hang_up(const Event& event);
  void link_session(const Event& event);
  void link_close(const Event& event);
  void link_log(const Event& event);
  void link_loss(const Event& event);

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

}  // namespace zksim::causal
