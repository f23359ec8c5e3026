#pragma once

// The tests are written for Catch2 2. This is all that differs in Catch2 3.
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <catch2/matchers/catch_matchers_vector.hpp>

namespace Catch {
namespace Matchers {
// NOLINTNEXTLINE(readability-identifier-naming)
inline auto Contains(const std::string& part) { return ContainsSubstring(part); }
}  // namespace Matchers
using namespace Matchers;
}  // namespace Catch
#else
#include <catch2/catch.hpp>
#endif
