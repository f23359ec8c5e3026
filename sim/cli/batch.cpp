#include "sim/cli/batch.h"

#include <filesystem>
#include <set>

#include "sim/platform/file.h"

namespace zksim {
namespace {

using Items = std::vector<BatchItem>;

Items refusal(const std::string& name, std::string problem) {
  return {{.name = name, .problem = BadInput{name, {}, std::move(problem)}}};
}

void append(Items& items, const Items& more) { items.insert(items.end(), more.begin(), more.end()); }

/// `visited` holds real paths, so that a folder is read once however many links lead to it.
Items in_folder(const std::string& folder, std::set<std::string>& visited) {
  const std::string real = real_path(folder);
  if (!real.empty() && !visited.insert(real).second) return {};
  std::error_code error;
  const std::vector<std::string> paths = list_folder(folder, error);
  if (error) return refusal(folder, "cannot read: " + error.message());
  Items items;
  for (const std::string& path : paths) {
    const FileType type = file_type(path);
    if (type == FileType::Folder) {
      append(items, in_folder(path, visited));
    } else if (is_scenario_file_name(path) && !path.ends_with(".schema.json") && type != FileType::Special) {
      items.push_back({.name = path});
    } else if (is_link(path) && !path_exists(path) && !std::filesystem::path{path}.has_extension()) {
      // It may have led to a folder, and to skip it in silence could leave a whole suite unchecked.
      append(items, refusal(path, "a link that leads nowhere"));
    }
  }
  return items;
}

/// The bundled scenarios that a name or folder stands for. An empty name stands for all.
Items among_bundled(const std::string& typed) {
  const std::string folder = typed.empty() || typed.ends_with('/') ? typed : typed + '/';
  Items items;
  for (const std::string& name : bundled_scenarios()) {
    if (name.starts_with(folder)) items.push_back({.name = name, .bundled = true});
  }
  try {
    if (items.empty()) items.push_back({.name = open_bundled(typed).name, .bundled = true});
  } catch (const BadInput& error) {
    items.push_back({.name = typed, .problem = error});
  }
  return items;
}

Items at_path(const std::string& path) {
  if (is_folder(path)) {
    std::set<std::string> visited;
    const Items items = in_folder(path, visited);
    return items.empty() ? refusal(path, "no .json scenario in this folder") : items;
  }
  if (path == "-" || file_type(path) != FileType::Missing) return {{.name = path}};
  const bool is_bundled =
      !path.empty() && !is_scenario_file_name(path) && among_bundled(path).front().bundled;
  return refusal(path, is_bundled ? "no such file or folder; --bundled takes the bundled one of this name"
                                  : "no such file or folder");
}

/// A key that is equal for all the names of one scenario, so that it is verified once.
std::string identity(const BatchItem& item) {
  if (item.bundled) return "bundled " + item.open().name;
  const std::string real = real_path(item.name);
  return real.empty() ? item.name : real;
}

}  // namespace

Source BatchItem::open() const {
  if (problem) throw BadInput{*problem};
  return bundled ? open_bundled(name) : open_file(name);
}

std::vector<BatchItem> find_scenarios(const std::vector<std::string>& paths, bool bundled) {
  Items items = bundled && paths.empty() ? among_bundled("") : Items{};
  for (const std::string& path : paths) {
    const bool is_path = !bundled || path == "-" || is_scenario_file_name(path);
    append(items, is_path ? at_path(path) : among_bundled(path));
  }
  std::set<std::string> seen;
  std::erase_if(items, [&](const BatchItem& item) { return !seen.insert(identity(item)).second; });
  return items;
}

}  // namespace zksim
