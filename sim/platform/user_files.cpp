#include "sim/platform/user_files.h"

#include <fmt/format.h>

#include <filesystem>

#include "sim/platform/environment.h"
#include "sim/platform/file.h"

namespace zksim {

std::string user_file(std::string_view name) {
  const std::string_view folder = environment("XDG_CONFIG_HOME");
  if (folder.starts_with('/')) return fmt::format("{}/zksim/{}", folder, name);
  const std::string_view home = environment("HOME");
  return home.empty() ? "" : fmt::format("{}/.config/zksim/{}", home, name);
}

void keep_user_file(const std::string& path, std::string_view bytes) {
  std::error_code ignored;  // writing the file tells what is wrong
  std::filesystem::create_directories(std::filesystem::path{path}.parent_path(), ignored);
  replace_file(path, bytes);
}

}  // namespace zksim
