#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

// The file system. What cannot be read or written throws BadInput, which names the file and the cause.
namespace zksim {

inline constexpr std::size_t kMaxFileBytes = std::size_t{128} << 20U;

void require_within_file_limit(const std::string& name, std::size_t bytes);

[[nodiscard]] std::string read_file(const std::string& path);
[[nodiscard]] std::string read_standard_input();
/// At most so many bytes from the start of a file; nothing if it cannot be opened.
[[nodiscard]] std::optional<std::string> read_start(const std::string& path, std::size_t most);

/// Writes the whole of `bytes` or changes nothing. A link is followed, and the owner and permissions are
/// kept. If `as_read` is given, a file that no longer holds just that is refused.
void replace_file(const std::string& path, std::string_view bytes,
                  std::optional<std::string_view> as_read = std::nullopt);

/// Refuses a path that `replace_file` could not write now. It changes nothing.
void require_writable(const std::string& path);

/// Where zksim keeps the file of this name between launches; empty if the user has no configuration folder.
[[nodiscard]] std::string user_file(std::string_view name);
/// As `replace_file`, but it makes the folder first.
void write_user_file(const std::string& path, std::string_view bytes);

/// What is at a path, once links are followed. Special is a device or a pipe.
enum class FileType : std::uint8_t { Missing, Inaccessible, Plain, Folder, Special };
[[nodiscard]] FileType file_type(const std::string& path);
[[nodiscard]] inline bool is_plain_file(const std::string& path) {
  return file_type(path) == FileType::Plain;
}
[[nodiscard]] inline bool is_folder(const std::string& path) { return file_type(path) == FileType::Folder; }
[[nodiscard]] bool path_exists(const std::string& path);
[[nodiscard]] bool is_link(const std::string& path);
/// Whether both exist and are one file, by whatever links.
[[nodiscard]] bool is_same_file(const std::string& a, const std::string& b);
/// Whether the file is in the folder or below it, once links are followed.
[[nodiscard]] bool is_inside(const std::string& file, const std::string& folder);

[[nodiscard]] std::string absolute_path(const std::string& path);
/// The absolute path with no link in it; empty if nothing is there.
[[nodiscard]] std::string real_path(const std::string& path);
/// The paths of what is in a folder, in order, without hidden files.
[[nodiscard]] std::vector<std::string> list_folder(const std::string& folder, std::error_code& error);
/// A text that changes when the file is written, made or removed.
[[nodiscard]] std::string modification_stamp(const std::string& path);

}  // namespace zksim
