#include "sim/check/guarantees/threads.h"

#include <utility>

namespace zksim {

ThreadChecks::Item ThreadChecks::callback_of(const Event& event, std::uint32_t group) {
  const auto pair = [](auto a, auto b) { return static_cast<unsigned>(a) << 8U | static_cast<unsigned>(b); };
  return {.watcher = event.watcher,
          .path = event.path,
          .what = event.watcher ? pair(event.type, event.state) : pair(event.op, event.code),
          .group = group};
}

void ThreadChecks::call_queued(const Event& event) {
  Book& book = books_[event.handle];
  if (event.op == Op::Close) book.closing = true;
  if (is_call(event.op)) book.calls.push({.path = event.path, .what = static_cast<unsigned>(event.op)});
}

void ThreadChecks::reply_received(const Event& event) {
  if (!is_call(event.op)) return;
  Book& book = books_[event.handle];
  findings_.require(event.xid > book.answered, Guarantee::SequentialConsistency, event,
                    "a reply came after that of a later request");
  book.answered = event.xid;
  book.answer = event.code;
}

void ThreadChecks::call_finished(const Event& event) {
  const bool at_once = event.reason != Reason::None;  // X7, P2
  if (at_once || !is_call(event.op)) return;
  Book& book = books_[event.handle];
  const Item call{.path = event.path, .what = static_cast<unsigned>(event.op)};
  findings_.require(!book.calls.empty() && book.calls.pop().is(call), Guarantee::SequentialConsistency, event,
                    "a call finished before one that was made earlier");
  if (!is_write(event.op) || event.code == Code::ConnectionLoss || event.code == Code::SessionExpired) return;
  findings_.require(event.xid == book.answered && event.code == book.answer, Guarantee::AtomicAndDurable,
                    event, "a write finished with a code that no server gave it");
}

bool ThreadChecks::may_follow(const Book& book, KeeperState state) const {
  switch (book.state) {
    case KeeperState::SyncConnected:
      return state != KeeperState::SyncConnected || book.swallowed;
    case KeeperState::Disconnected:
      return state != KeeperState::Disconnected;
    case KeeperState::Expired:
      if (state == KeeperState::Expired) return book.swallowed;  // M7 no longer takes it for a repeat
      return state == KeeperState::Closed && (book.closing || findings_.is_3_8_0());
    case KeeperState::Closed:
      break;
  }
  return false;
}

void ThreadChecks::event_queued(const Event& event) {
  Book& book = books_[event.handle];
  ++book.groups;
  if (event.type == EventType::None) {
    findings_.require(may_follow(book, event.state), Guarantee::StateEvents, event,
                      "a state event cannot follow the one before it");
    book.state = event.state;
  } else if (is_node_event(event.type)) {
    findings_.require(book.state == KeeperState::SyncConnected, Guarantee::StateEvents, event,
                      "a node event was queued although the handle was not SyncConnected");
  }
  book.swallowed = event.type != EventType::None && event.state == KeeperState::Disconnected;
}

void ThreadChecks::callback_queued(const Event& event) {
  Book& book = books_[event.handle];
  if (!event.watcher) ++book.groups;
  book.callbacks.push(callback_of(event, book.groups));
}

void ThreadChecks::callback_started(const Event& event) {
  Book& book = books_[event.handle];
  findings_.require(!std::exchange(book.busy, true), Guarantee::SerialDispatch, event,
                    "a callback started while another was running");
  const Item started = callback_of(event, 0);
  for (Item& item : book.callbacks) {
    if (item.group != book.callbacks.front().group) break;
    if (!item.is(started)) continue;
    item = book.callbacks.front();
    book.callbacks.pop();
    return;
  }
  findings_.report(Guarantee::SerialDispatch, event, "a callback started that was not next in the queue");
}

void ThreadChecks::callback_ended(const Event& event) { books_[event.handle].busy = false; }

}  // namespace zksim
