#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Each of these throws BadInput, which names the file and the cause.
namespace zksim {

inline constexpr std::size_t kMaxFileBytes = std::size_t{128} << 20U;

void require_within_file_limit(const std::string& name, std::size_t bytes);

[[nodiscard]] std::string read_file(const std::string& path);
[[nodiscard]] std::string read_standard_input();

/// Writes the whole of `bytes` or changes nothing. A link is followed, and the owner and permissions are
/// kept. If `as_read` is given, a file that no longer holds just that is refused.
void replace_file(const std::string& path, std::string_view bytes,
                  std::optional<std::string_view> as_read = std::nullopt);

/// Refuses a path that `replace_file` could not write now. It changes nothing.
void require_writable(const std::string& path);

/// Whether both exist and are one file, by whatever links.
[[nodiscard]] bool is_same_file(const std::string& a, const std::string& b);
/// Whether it is there and, once links are followed, no folder, device or pipe.
[[nodiscard]] bool is_plain_file(const std::string& path);

}  // namespace zksim
