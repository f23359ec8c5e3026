#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "sim/check/explore.h"
#include "sim/program/program.h"

namespace zksim::search {

/// What a search has learnt from attempts that it had to give up. It assumes that nothing else is so.
struct Knowledge {
  Features features;                       // that Lua code uses
  std::set<std::uint32_t> ordered_groups;  // of clients whose callbacks an expectation wants in one order
  bool large_packets = false;              // one breaks a connection when the reduction counts on it (P10)
};

/// Thrown when a search finds that it has assumed too much.
struct StartAgain {
  Knowledge knowledge;
};

/// What one top-level step can do to one client.
struct ClientFacts {
  bool has_fault = false;        // by a fault of the scenario's, or by one of a server
  bool halted = false;           // by a kill or a pause of the scenario's
  bool has_shared_lane = false;  // a repeat or an inner race gives it work, besides any lane of its own
  std::uint32_t lanes = 0;       // that give it work; more than one if that is not known
};

struct StepFacts {
  bool explored = false;
  bool callbacks = false;  // they are part of its outcome, and so of a state
  bool counters = false;
  IdVector<ClientId, ClientFacts> clients;  // if it is explored
};

/// What a scenario is able to notice, and what it never does: from its steps, and for Lua code from what has
/// been seen so far. A search leaves the rest out of its keys, and its reductions rest on this.
struct Survey {
  /// With `only_step`, that one alone is explored.
  Survey(const Program& program, const ExploreOptions& options, Knowledge known,
         std::optional<std::size_t> only_step);

  Knowledge knowledge;
  std::vector<StepFacts> steps;  // the top-level ones
  std::size_t first_race = 0;    // as many as there are steps, if there is none

  bool scripted = false;
  bool sees_results = false;  // more of them than the code and the data
  bool sees_versions = false;
  bool sees_zxids = false;
  bool sees_sessions = false;
  bool sees_times = false;
  bool sees_last_read = false;
  bool sees_watchers_names = false;  // in an expectation
  bool counts_children = false;      // as a sequential node does

  bool reacts = false;          // some callback makes a call
  bool has_reactions = false;   // of the scenario's own watchers
  bool registers = false;       // a script sets the default watcher
  bool closes = false;          // some handle
  bool removes = false;         // some watch
  bool deletes = false;         // some node can go
  bool reconnects = false;      // without a fault: by `connect`, or after a lost reply
  bool callbacks_read = false;  // lastRead can change on an EventThread
  bool fails_at_once = false;  // a call can queue a callback without a reply, while a close is under way (X7)
  bool ends_at_once = false;   // or at any time, being an empty multi (P2)
};

/// Visits a step and all inside it, its schedule's steps included.
void for_each_step(const Step& step, const std::function<void(const Step&)>& visit);
/// Visits every call of every watcher, and all inside it.
void for_each_reaction(const Scenario& scenario, const std::function<void(const Step&)>& visit);

}  // namespace zksim::search
