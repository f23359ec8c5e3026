#include "sim/model/pool.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <map>
#include <memory_resource>

namespace zksim {

struct Pool::Index {
  std::pmr::monotonic_buffer_resource bytes;
  std::size_t stored = 0;
  tsl::robin_map<std::string_view, TextId, std::hash<std::string_view>, std::equal_to<>,
                 std::allocator<std::pair<std::string_view, TextId>>, true>
      texts;
  tsl::robin_map<std::uint64_t, PathId, Spread> children;
  tsl::robin_map<TextId, WatcherId> watchers;
  std::map<std::vector<Write>, MultiId> multis;
};

Pool::Pool() : index_{std::make_unique<Index>()} {
  paths_.add({.name = text(""), .length = 1});
  watcher("default");
}

Pool::~Pool() = default;

TextId Pool::text(std::string_view text) {
  const std::size_t hash = index_->texts.hash_function()(text);
  if (const auto known = index_->texts.find(text, hash); known != index_->texts.end()) return known->second;
  char* copy = static_cast<char*>(index_->bytes.allocate(text.size() + 1, 1));
  index_->stored += text.size();
  const std::string_view kept{copy, text.copy(copy, text.size())};
  return index_->texts[kept] = texts_.add(kept);
}

PathId Pool::path(std::string_view text) {
  PathId path = kRootPath;
  if (text == "/") return path;
  while (!text.empty()) {
    const std::string_view name = text.substr(1, text.find('/', 1) - 1);
    path = child(path, this->text(name));
    text.remove_prefix(name.size() + 1);
  }
  return path;
}

PathId Pool::child(PathId parent, TextId name) {
  PathId& id = index_->children[pair_key(parent, name)];
  if (!id) {
    const std::size_t length = (parent == kRootPath ? 0 : this->length(parent)) + 1 + texts_[name].size();
    id = paths_.add({.parent = parent, .name = name, .length = static_cast<std::uint32_t>(length)});
  }
  return id;
}

std::string Pool::operator[](PathId path) const {
  std::string text(length(path), '/');
  for (; path != kRootPath; path = parent(path)) {
    name(path).copy(text.data() + length(path) - name(path).size(), name(path).size());
  }
  return text;
}

bool Pool::is_below(PathId path, PathId ancestor) const {
  if (path == ancestor) return false;
  while (path > ancestor) path = parent(path);
  return path == ancestor;
}

void Pool::sort(std::vector<PathId>& paths) const {
  if (paths.size() < 2) return;
  std::vector<std::pair<std::string, PathId>> named;
  named.reserve(paths.size());
  for (const PathId path : paths) named.emplace_back((*this)[path], path);
  std::sort(named.begin(), named.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  std::transform(named.begin(), named.end(), paths.begin(), [](const auto& pair) { return pair.second; });
}

PathId Pool::move(PathId path, PathId from, PathId to) {
  if (path != from && !is_below(path, from)) return path;
  std::vector<TextId> names;
  for (; path != from; path = parent(path)) names.push_back(paths_[path].name);
  for (; !names.empty(); names.pop_back()) to = child(to, names.back());
  return to;
}

WatcherId Pool::watcher(std::string_view name) {
  const TextId id = text(name);
  WatcherId& watcher = index_->watchers[id];
  if (!watcher) watcher = watchers_.add(id);
  return watcher;
}

MultiId Pool::multi(std::vector<Write> parts) {
  const auto [place, fresh] = index_->multis.try_emplace(std::move(parts));
  if (fresh) place->second = multis_.add(place->first);
  if (fresh) index_->stored += place->first.size() * sizeof(Write);
  return place->second;
}

std::size_t Pool::bytes() const {
  constexpr std::size_t kEntryBytes = 100;  // with its share of a hash table
  return index_->stored + (texts_.size() + paths_.size() + multis_.size()) * kEntryBytes;
}

}  // namespace zksim
