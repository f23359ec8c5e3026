#pragma once

#include <string>

#include "sim/program/state.h"
#include "sim/sandbox/console/typed_line.h"
#include "sim/sandbox/console/verbs.h"
#include "sim/text/catalogue.h"

namespace zksim {

/// A zkCli command as a step, and how to print its results.
struct Errand {
  enum class Style : std::uint8_t { Plain, Recursive, DeleteAll };
  Step step;  // one call, or a repeat that makes several once
  Style style{};
  bool with_stat = false;
  bool without_data = false;  // a create, whose node `get` shows as null (Z3)
  Names listing;              // what `ls -R` prints if all goes well
  std::string warning;        // printed first
};

/// Who makes a call, and in which world.
struct Caller {
  const Program& program;
  const World& world;
  std::string name;
  WatcherMode& watch_mode;  // `addWatch -m` sticks (Z3)
  Language language{};
};

/// For a verb whose handler is Call or DeleteAll. Throws BadInput.
[[nodiscard]] Errand errand_for(const Verb& verb, Arguments arguments, const Caller& caller);

/// The steps as one, so that they are undone together.
[[nodiscard]] Step in_turn(std::vector<Step> steps);

}  // namespace zksim
