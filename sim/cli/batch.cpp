#include "sim/cli/batch.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <set>
#include <thread>

#include "sim/scenario/source.h"

namespace zksim {
namespace {

namespace fs = std::filesystem;

bool is_scenario(const fs::path& file) {
  std::string name = file.filename().string();
  for (char& letter : name)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return (name.ends_with(".json") || name.ends_with(".jsonc")) && !name.ends_with(".schema.json");
}

void add_folder(const fs::path& folder, std::vector<BatchItem>& items) {
  std::error_code error;
  std::vector<fs::directory_entry> entries{fs::directory_iterator{folder, error}, {}};
  if (error)
    items.push_back({.name = folder, .problem = BadInput{folder, {}, "cannot read: " + error.message()}});
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (entry.is_directory(error)) {
      if (!entry.is_symlink(error)) add_folder(entry.path(), items);
    } else if (is_scenario(entry.path()) && !entry.is_other(error)) {
      items.push_back({.name = entry.path()});
    }
  }
}

void add_path(const std::string& path, std::vector<BatchItem>& items) {
  const std::size_t before = items.size();
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    add_folder(path, items);
    if (items.size() == before)
      items.push_back({.name = path, .problem = BadInput{path, {}, "no .json scenario in this folder"}});
  } else if (!fs::exists(path, ignored)) {
    for (const std::string& name : bundled_scenarios()) {
      if (name.starts_with(path + (path.ends_with('/') ? "" : "/")))
        items.push_back({.name = name, .bundled = true});
    }
  }
  if (items.size() == before) items.push_back({.name = path});
}

}  // namespace

std::vector<BatchItem> find_scenarios(const std::vector<std::string>& paths) {
  std::vector<BatchItem> items;
  for (const std::string& path : paths) add_path(path, items);
  std::set<std::string> seen;
  std::erase_if(items, [&](const BatchItem& item) {
    std::error_code error;
    const fs::path real = fs::canonical(item.name, error);
    return !seen.insert(error ? item.name : real.string()).second;
  });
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
