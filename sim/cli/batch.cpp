#include "sim/cli/batch.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <set>
#include <thread>

namespace zksim {
namespace {

namespace fs = std::filesystem;
using Items = std::vector<BatchItem>;

Items refusal(const std::string& name, std::string problem) {
  return {{.name = name, .problem = BadInput{name, {}, std::move(problem)}}};
}

void append(Items& items, const Items& more) { items.insert(items.end(), more.begin(), more.end()); }

bool is_scenario(const fs::directory_entry& entry) {
  std::error_code ignored;
  const std::string name = entry.path().filename();
  return is_scenario_file_name(name) && !name.ends_with(".schema.json") && !entry.is_other(ignored);
}

/// To pass it over in silence could leave a whole suite unchecked.
bool may_link_to_lost_folder(const fs::directory_entry& entry) {
  std::error_code ignored;
  return entry.is_symlink(ignored) && !entry.exists(ignored) && !entry.path().has_extension();
}

/// `visited` holds real paths, so that a folder is read once however many links lead to it.
Items in_folder(const fs::path& folder, std::set<fs::path>& visited) {
  std::error_code error;
  const fs::path real = fs::canonical(folder, error);
  if (!error && !visited.insert(real).second) return {};
  std::vector<fs::directory_entry> entries{fs::directory_iterator{folder, error}, {}};
  if (error) return refusal(folder, "cannot read: " + error.message());
  std::sort(entries.begin(), entries.end());
  Items items;
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (entry.is_directory(error)) {
      append(items, in_folder(entry.path(), visited));
    } else if (is_scenario(entry)) {
      items.push_back({.name = entry.path()});
    } else if (may_link_to_lost_folder(entry)) {
      append(items, refusal(entry.path(), "a link that leads nowhere"));
    }
  }
  return items;
}

/// Those that the name or folder stands for. An empty one stands for all.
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
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    std::set<fs::path> visited;
    const Items items = in_folder(path, visited);
    return items.empty() ? refusal(path, "no .json scenario in this folder") : items;
  }
  if (path == "-" || fs::status(path, ignored).type() != fs::file_type::not_found) return {{.name = path}};
  const bool is_bundled =
      !path.empty() && !is_scenario_file_name(path) && among_bundled(path).front().bundled;
  return refusal(path, is_bundled ? "no such file or folder; --bundled takes the bundled one of this name"
                                  : "no such file or folder");
}

/// The same for all the names of one scenario.
std::string identity(const BatchItem& item) {
  if (item.bundled) return "bundled " + item.open().name;
  std::error_code error;
  const fs::path real = fs::canonical(item.name, error);
  return error ? item.name : real.string();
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

void in_parallel(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work,
                 const std::function<void(std::size_t)>& then) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::atomic<bool>> done(count);
  const auto work_on = [&](const std::stop_token& stop) {
    // Signals are for the first thread, which holds them off while it replaces a file.
    sigset_t all{};
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    for (std::size_t i = next++; i < count && !stop.stop_requested(); i = next++) {
      work(i);
      done[i] = true;
      done[i].notify_one();
    }
  };
  std::vector<std::jthread> threads;
  jobs = std::min(jobs, count);
  while (jobs > 1 && threads.size() < jobs) threads.emplace_back(work_on);
  for (std::size_t i = 0; i < count; ++i) {
    if (threads.empty()) {
      work(i);
    } else {
      done[i].wait(false);
    }
    then(i);
  }
}

}  // namespace zksim
