#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace zksim {

/// Ends the fuzzer's run, which then keeps the input.
inline void require(bool claim, const std::string& otherwise) {
  if (claim) return;
  std::fprintf(stderr, "%s\n", otherwise.c_str());
  std::abort();
}

}  // namespace zksim
