#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/scenario.h"
#include "tests/generate/dice.h"

namespace zksim {

/// Few, so that calls meet. "/ab" is there because it starts like "/a" without being under it.
inline constexpr auto kGeneratedPaths = words("/a", "/a/a", "/a/b", "/a/b/a", "/ab", "/b", "/");
inline constexpr auto kGeneratedWatchers = words("default", "w1", "w2");
inline constexpr std::uint32_t kPacketLimitBytes = 1'048'575;  // P10

/// Makes up calls. It keeps a rough guess of the nodes and watches there are, so that most calls succeed.
class Calls {
 public:
  Calls(Dice& dice, const Scenario& scenario);

  [[nodiscard]] Step next(const ClientSpec& client);

 private:
  [[nodiscard]] Step write(Op op, const ClientSpec& client);
  [[nodiscard]] Step multi(const ClientSpec& client);
  [[nodiscard]] Step watching(Op op, const ClientSpec& client);
  [[nodiscard]] Step removal(Op op, const ClientSpec& client);
  [[nodiscard]] std::string path_for(Op op, const ClientSpec& client);
  [[nodiscard]] bool suits(Op op, const std::string& server_path) const;

  Dice& dice_;
  Release release_;
  std::set<std::string> nodes_;
  ByName<std::vector<Step>> watches_;  // by client
  std::uint32_t values_ = 0;
};

}  // namespace zksim
