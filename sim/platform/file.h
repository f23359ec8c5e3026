#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Each of these throws BadInput, which names the file and the cause.
namespace zksim {

inline constexpr std::size_t kMaxFileBytes = std::size_t{128} << 20U;

[[nodiscard]] std::string read_file(const std::string& path);
[[nodiscard]] std::string read_standard_input();

/// Writes the whole of `bytes` or changes nothing. A link is followed, and permissions are kept.
void replace_file(const std::string& path, std::string_view bytes);

}  // namespace zksim
