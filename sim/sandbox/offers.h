#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/program/state.h"

namespace zksim {

/// A part of the window's picture that the user can click for a menu of actions.
struct Thing {
  enum class Kind : std::uint8_t { Znode, Client, Link, Packet, Session, Server };
  Kind kind{};
  ClientId client;  // whose it is; for a znode, who is to make the call
  ServerId server;
  PathId path;  // a server path
};

/// An item of a menu. `step` is ready for Sandbox::act; the `asks_` fields name the parts of it that are only
/// proposals, for the user to edit first.
struct Offer {
  std::string label;  // a key of the message catalogue; the message has no placeholders
  Step step;
  std::string watcher;  // the watcher's name, which tells apart items that share a label
  bool asks_path = false;
  bool asks_data = false;
  bool asks_duration = false;
};

/// What it makes sense to do to a thing in this state.
[[nodiscard]] std::vector<Offer> offers(const Program& program, const State& state, const Thing& thing);

}  // namespace zksim
