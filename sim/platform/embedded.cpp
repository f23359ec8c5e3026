#include "sim/platform/embedded.h"

#include <algorithm>

namespace zksim {

std::span<const EmbeddedFile> embedded_files(std::string_view prefix) {
  const auto all = embedded_files();
  const auto first =
      std::partition_point(all.begin(), all.end(), [&](const auto& file) { return file.name < prefix; });
  return {first, std::partition_point(first, all.end(),
                                      [&](const auto& file) { return file.name.starts_with(prefix); })};
}

std::optional<std::string_view> embedded_file(std::string_view name) {
  const auto found = embedded_files(name);
  if (found.empty() || found.front().name != name) return std::nullopt;
  return found.front().bytes;
}

}  // namespace zksim
