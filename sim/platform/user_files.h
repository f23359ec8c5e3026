#pragma once

#include <string>
#include <string_view>

// What zksim keeps between launches, in its folder among the user's configuration.
namespace zksim {

/// Where the file of this name belongs; empty if the user has no such folder.
[[nodiscard]] std::string user_file(std::string_view name);

/// As `replace_file`, but it makes the folder first.
void keep_user_file(const std::string& path, std::string_view bytes);

}  // namespace zksim
