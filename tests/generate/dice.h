#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "sim/model/setup.h"

namespace zksim {

/// Seeded choices. Throw once per full expression: compilers order a call's arguments differently.
class Dice {
 public:
  template <class Value>
  struct Weighted {
    std::uint32_t weight = 0;
    Value value;
  };

  explicit Dice(std::uint64_t seed) : seed_{seed} {}

  std::uint32_t below(std::size_t bound) {
    return jitter(seed_, throws_++, static_cast<std::uint32_t>(bound));
  }
  bool percent(std::uint32_t chance) { return below(100) < chance; }

  template <class Range>
  auto& among(Range& range) {
    return *std::next(std::begin(range), below(std::size(range)));
  }

  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return among(values);
  }

  template <class Value>
  Value weighted(std::initializer_list<Weighted<Value>> choices) {
    std::uint32_t total = 0;
    for (const auto& choice : choices) total += choice.weight;
    auto chosen = choices.begin();
    for (std::uint32_t rest = below(total); rest >= chosen->weight; ++chosen) rest -= chosen->weight;
    return chosen->value;
  }

 private:
  std::uint64_t seed_;
  std::uint64_t throws_ = 0;
};

}  // namespace zksim
