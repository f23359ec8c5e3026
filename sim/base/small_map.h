#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "sim/base/boxed.h"
#include "sim/model/ids.h"

namespace zksim {

/// Something for each of a client's paths, in no order. Most clients have one, which is then neither hashed
/// nor allocated.
template <class Value>
class PathMap {
 public:
  using Entry = std::pair<PathId, Value>;

  [[nodiscard]] std::size_t size() const { return (first_.first ? 1 : 0) + (rest_ ? rest_->size() : 0); }

  /// Null if there is none.
  [[nodiscard]] const Value* find(PathId path) const {
    if (first_.first == path) return &first_.second;
    return rest_ ? find_in_rest(path) : nullptr;
  }
  [[nodiscard]] Value* find(PathId path) { return const_cast<Value*>(std::as_const(*this).find(path)); }

  Value& operator[](PathId path) {
    if (Value* value = find(path)) return *value;
    if (first_.first) return add_to_rest(path);
    first_.first = path;
    return first_.second;
  }

  /// The caller has emptied the value, which may serve another path.
  void erase(PathId path) {
    if (first_.first != path) return erase_from_rest(path);
    first_.first = {};
  }

  class Iterator {
   public:
    explicit Iterator(const PathMap& map) : map_{&map}, left_{map.size()} {
      if (map.rest_) next_ = map.rest_->begin();
    }
    const Entry& operator*() const { return is_at_first() ? map_->first_ : *next_; }
    void operator++() {
      if (!is_at_first()) ++next_;
      --left_;
    }
    bool operator==(std::size_t left) const { return left_ == left; }

   private:
    [[nodiscard]] bool is_at_first() const { return left_ == 1 && map_->first_.first; }

    const PathMap* map_;
    std::size_t left_;
    typename tsl::robin_map<PathId, Value>::const_iterator next_{};
  };
  [[nodiscard]] Iterator begin() const { return Iterator{*this}; }
  [[nodiscard]] std::size_t end() const { return 0; }
  [[nodiscard]] std::vector<PathId> paths() const {
    std::vector<PathId> all;
    all.reserve(size());
    for (const Entry& entry : *this) all.push_back(entry.first);
    return all;
  }

 private:
  [[gnu::noinline]] [[nodiscard]] const Value* find_in_rest(PathId path) const {
    const auto found = rest_->find(path);
    return found != rest_->end() ? &found->second : nullptr;
  }
  [[gnu::noinline]] Value& add_to_rest(PathId path) { return (rest_ ? *rest_ : rest_.emplace())[path]; }
  [[gnu::noinline]] void erase_from_rest(PathId path) { rest_->erase(path); }

  Entry first_;  // unused without a path
  Boxed<tsl::robin_map<PathId, Value>> rest_;
};

}  // namespace zksim
