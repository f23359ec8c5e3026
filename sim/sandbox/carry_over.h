#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/scenario/scenario.h"
#include "sim/text/catalogue.h"

// Which parts of a scenario as its author wrote it still apply to a branch that was made from it.
namespace zksim {

/// Something in a file that saving over the file would not keep.
struct Loss {
  enum class Kind : std::uint8_t { Step, Schedule, Expect, Say, Ask, Edits };
  Place place;
  Kind kind{};
  OutcomeKey key{};  // of an Expect

  friend auto operator<=>(const Loss&, const Loss&) = default;
};

template <>
inline constexpr auto kWords<Loss::Kind> = words("step", "schedule", "expect", "say", "ask", "edits");

[[nodiscard]] std::string describe(const Loss& loss, Language language);

/// Gives the branch's steps back what they had in `written`, and returns the rest in the file's order. An
/// expectation comes back key by key, unless it held there and fails here. A `say` or `ask` comes back if its
/// step turns out the same.
[[nodiscard]] std::vector<Loss> carry_over(const Scenario& written, Scenario& branch);

}  // namespace zksim
