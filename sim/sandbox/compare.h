#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/play/history.h"

namespace zksim {

/// One thing that came out differently in two runs. A side is empty if that run does not have it.
struct Difference {
  enum class Kind : std::uint8_t { CallbacksRun, LastRead, Node, Watches };
  Kind kind{};
  std::string client;  // empty for Kind::Node
  std::string path;    // empty for Kind::CallbacksRun
  Names left;          // callbacks, watches as "TABLE WATCHER", or the one value
  Names right;
};

template <>
inline constexpr auto kWords<Difference::Kind> = words("callbacks", "lastRead", "node", "watches");

struct Comparison {
  std::size_t shared = 0;  // how many of the left run's records both start with
  std::vector<Difference> differences;
};

/// Sets two runs that are over side by side: the callbacks that only one ran, and how their ends differ.
[[nodiscard]] Comparison compare(const History& left, const History& right);

}  // namespace zksim
