#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/id.h"
#include "sim/base/id_vector.h"

namespace zksim {

using TextId = Id<struct TextTag>;
using PathId = Id<struct PathTag>;
inline constexpr TextId kEmptyText{0};
inline constexpr PathId kRootPath{0};

/// Interns texts and slash-separated paths: each distinct one gets a small id. It only grows, so an id stays
/// valid for as long as the pool lives. One thread at a time may use it.
class TextPool {
 public:
  TextPool();
  ~TextPool();

  TextId text(std::string_view text);
  [[nodiscard]] std::string_view operator[](TextId text) const { return texts_[text]; }

  /// `text` is a valid path. Its ancestors get ids too, all lower than its own.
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
  /// Sorts by text, since the order of ids depends on which path was interned first.
  void sort(std::vector<PathId>& paths) const;
  /// `path` with its ancestor `from` replaced by `to`. A path outside `from` stays as it is.
  PathId rebase(PathId path, PathId from, PathId to);

 protected:
  static constexpr std::size_t kEntryBytes = 60;  // with its share of a hash table
  [[nodiscard]] std::size_t text_bytes() const;

 private:
  struct Path {
    const char* name = "";
    std::uint32_t name_length = 0;
    std::uint32_t length = 1;
    PathId parent;
  };
  struct Index;

  std::string_view keep(std::string_view text);

  IdVector<TextId, std::string_view> texts_;
  IdVector<PathId, Path> paths_;
  std::unique_ptr<Index> index_;
};

}  // namespace zksim
