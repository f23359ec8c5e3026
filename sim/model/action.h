#pragma once

#include <cstdint>

#include "sim/model/ids.h"

namespace zksim {

/// Something that can happen next. Each kind names what `subject` indexes.
struct Action {
  enum class Kind : std::uint32_t {  // as wide as the rest, so that an action is copied in whole words
    ToServer,                        // connection: its next request arrives
    ToClient,                        // connection: its next response arrives
    Dial,                            // handle: TCP accepts or refuses the attempt
    Wake,                            // handle: a sleep of the SendThread ends
    Timeout,                         // handle: its read or connect timeout (K2, K3)
    GiveUp,                          // handle: it expires itself (K9)
    Expiry,                          // session (K7)
    Idle,                            // connection: the server closes it (K8)
    Commit,                          // server: it applies its next transaction
    Join,                            // server: it serves again, after an election if need be
    EventThread,                     // handle: it starts its next callback, or goes on with one
    Application,                     // client: its application thread goes on
    Strand,     // strand: the scenario, or one lane of a race, starts its next step or ends a wait
    Settle,     // the scenario finds that nothing is under way
    Choose,     // client: a script's thread takes one option
    OwnEvents,  // strand: as Strand, for an expire whose session hears of its own nodes after all (X2)
  };
  Kind kind{};
  ClientId client;  // whom it concerns, if anyone
  std::uint32_t subject = 0;

  /// The model's actions come first; the rest are the program's.
  [[nodiscard]] bool is_models() const { return kind <= Kind::Join; }
  friend bool operator==(const Action&, const Action&) = default;
};

/// An action that may have become enabled, to be looked at no later than `due`.
struct Pending {
  Action action;
  Millis due = 0;
};

}  // namespace zksim
