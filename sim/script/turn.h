#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/model/network/packet.h"
#include "sim/model/open_order.h"
#include "sim/scenario/ending.h"

// What a script is told, and what it asks for in return. Values cross as Lua source: `"OK", {"a", "b"}`.
namespace zksim {

/// All that one client's script has been told, which is all there is to know about it.
using HistoryId = Id<struct HistoryTag>;

struct ScriptInput {
  enum class Kind : std::uint8_t {
    Boot,    // `name` is the client's, or empty for as long as the script does not ask
    Run,     // a thread calls the global function `name`
    Notify,  // a thread calls the watcher `name`
    Answer,  // a thread calls back the asynchronous call whose context is `name`
    Resume,  // a thread goes on
    Forget,  // the client library no longer holds the watcher `name`
  };
  Kind kind{};
  std::uint32_t slot = 0;  // the thread
  std::string name;
  std::string values;
  std::vector<Permutation> orders;  // of the lists of children that the turn looks into, one after another
};

/// How a thread's turn ended.
struct Turn {
  enum class Kind : std::uint8_t {
    Done,     // its function returned
    Threw,    // a callback raised `value` (O7)
    Call,     // `call`, which may be a close or a connect
    Publish,  // `name`, `value`
    Fetch,    // it wants the shared value `name`
    Share,    // `name`, `value`
    Session,  // it wants its session id
    Work,     // for `amount` milliseconds
    Sleep,    // likewise
    Wait,     // for another thread, or `amount` milliseconds unless that is kNever
    Choose,   // among `amount` options
    Loop,     // it is at the head of a zk.loop
    // These two have no history: the turn has not happened, and the input must be given again.
    Name,   // it reads `me`, which its history has not told it
    Order,  // it looks into a list of `amount` children, whose order the input has not given
  };
  Kind kind{};
  bool holds_watcher = false;  // `call.watcher` is a function, which the script keeps until told to forget it
  bool holds_default = false;  // it has registered a default watcher
  bool was_latch = false;      // the watcher that it called, which so ignores all later events
  std::uint32_t line = 0;
  std::uint32_t woken = 0;  // a bit for each slot whose wait is now over
  HistoryId history;        // with this turn
  TextId name;
  TextId value;
  std::int64_t amount = 0;
  Call call;
};

}  // namespace zksim
