#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/ids.h"
#include "sim/model/vocabulary.h"

namespace zksim {

/// A create, setData, delete or check.
struct Write {
  Op op{};
  CreateMode mode{};
  PathId path;
  TextId data = kEmptyText;
  std::int32_t version = -1;
  friend auto operator<=>(const Write&, const Write&) = default;
};

/// Gives each distinct text, path, watcher name and multi a small id. It only grows, so ids stay good in
/// every copy of a world. One thread at a time may use it.
class Pool {
 public:
  Pool();
  ~Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  TextId text(std::string_view text);
  [[nodiscard]] std::string_view operator[](TextId text) const { return texts_[text]; }

  /// `text` is a sound path. Its ancestors get ids too, all lower than its own.
  PathId path(std::string_view text);
  PathId child(PathId parent, std::string_view name);
  [[nodiscard]] std::string operator[](PathId path) const;
  /// None for the root.
  [[nodiscard]] PathId parent(PathId path) const { return paths_[path].parent; }
  [[nodiscard]] std::string_view name(PathId path) const {
    return {paths_[path].name, paths_[path].name_length};
  }
  [[nodiscard]] std::size_t length(PathId path) const { return paths_[path].length; }
  [[nodiscard]] bool is_below(PathId path, PathId ancestor) const;
  /// By text: the order of ids depends on what else the pool has been asked.
  void sort(std::vector<PathId>& paths) const;

  /// C1: a client's path as the server knows it, and back (C2).
  PathId to_server(PathId chroot, PathId path) {
    return chroot == kRootPath ? path : move(path, kRootPath, chroot);
  }
  PathId to_client(PathId chroot, PathId path) {
    return chroot == kRootPath ? path : move(path, chroot, kRootPath);
  }

  /// C3: what `create` returns, which is cut by length and so may be no path at all.
  [[nodiscard]] std::string created_path(PathId chroot, PathId path) const {
    return (*this)[path].substr(chroot == kRootPath ? 0 : length(chroot));
  }

  WatcherId watcher(std::string_view name);
  [[nodiscard]] std::string_view operator[](WatcherId watcher) const { return texts_[watchers_[watcher]]; }

  MultiId multi(std::vector<Write> parts);
  [[nodiscard]] std::span<const Write> operator[](MultiId multi) const { return multis_[multi]; }

  /// Roughly what it takes.
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Path {
    const char* name = "";
    std::uint32_t name_length = 0;
    std::uint32_t length = 1;
    PathId parent;
  };
  struct Index;

  std::string_view keep(std::string_view text);
  PathId move(PathId path, PathId from, PathId to);

  IdVector<TextId, std::string_view> texts_;
  IdVector<PathId, Path> paths_;
  IdVector<WatcherId, TextId> watchers_;
  IdVector<MultiId, std::span<const Write>> multis_;
  std::unique_ptr<Index> index_;
};

}  // namespace zksim
