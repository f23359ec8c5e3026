#pragma once

#include <string>

#include "sim/program/state.h"
#include "sim/sandbox/console/typed_line.h"
#include "sim/sandbox/console/verbs.h"
#include "sim/text/catalogue.h"

namespace zksim {

/// A zkCli command as a step, and how to print its results.
struct ZkCliCall {
  enum class Style : std::uint8_t { Plain, Recursive, DeleteAll };
  Step step;  // one call, or several in a repeat that runs once
  Style style{};
  bool with_stat = false;
  bool without_data = false;  // a create with no data, for whose node `get` prints null (Z3)
  Names listing;              // what `ls -R` prints if all goes well
  std::string warning;        // printed first
};

/// Who makes a call, and in which world.
struct Caller {
  const Program& program;
  const World& world;
  std::string name;
  WatcherMode& watch_mode;  // zkCli keeps the last `addWatch -m` for later calls (Z3)
  Language language{};
};

/// For a verb whose handler is Call or DeleteAll. Throws BadInput.
[[nodiscard]] ZkCliCall call_for(const Verb& verb, CommandArguments arguments, const Caller& caller);

/// The steps as one, so that they are undone together.
[[nodiscard]] Step as_one_step(std::vector<Step> steps);

}  // namespace zksim
