#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "sim/base/boxed.h"
#include "sim/base/id.h"

namespace zksim {

/// A hash map by id that mostly has one entry, which is then neither hashed nor allocated.
template <class Key, class Value>
class SmallMap {
 public:
  using Entry = std::pair<Key, Value>;

  [[nodiscard]] std::size_t size() const { return (first_.first ? 1 : 0) + (rest_ ? rest_->size() : 0); }

  /// Null if there is none.
  [[nodiscard]] const Value* find(Key key) const {
    if (first_.first == key) return &first_.second;
    return rest_ ? find_in_rest(key) : nullptr;
  }
  [[nodiscard]] Value* find(Key key) { return const_cast<Value*>(std::as_const(*this).find(key)); }

  Value& operator[](Key key) {
    if (Value* value = find(key)) return *value;
    if (first_.first) return add_to_rest(key);
    first_.first = key;
    return first_.second;
  }

  /// The caller must first empty the value, since the next key may be given the same one.
  void erase(Key key) {
    if (first_.first != key) return erase_from_rest(key);
    first_.first = {};
  }

  class Iterator {
   public:
    explicit Iterator(const SmallMap& map) : map_{&map}, left_{map.size()} {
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

    const SmallMap* map_;
    std::size_t left_;
    typename tsl::robin_map<Key, Value>::const_iterator next_{};
  };
  [[nodiscard]] Iterator begin() const { return Iterator{*this}; }
  [[nodiscard]] std::size_t end() const { return 0; }
  [[nodiscard]] std::vector<Key> keys() const {
    std::vector<Key> all;
    all.reserve(size());
    for (const Entry& entry : *this) all.push_back(entry.first);
    return all;
  }

 private:
  [[gnu::noinline]] [[nodiscard]] const Value* find_in_rest(Key key) const {
    const auto found = rest_->find(key);
    return found != rest_->end() ? &found->second : nullptr;
  }
  [[gnu::noinline]] Value& add_to_rest(Key key) { return (rest_ ? *rest_ : rest_.emplace())[key]; }
  [[gnu::noinline]] void erase_from_rest(Key key) { rest_->erase(key); }

  Entry first_;  // unused while its key is none
  Boxed<tsl::robin_map<Key, Value>> rest_;
};

}  // namespace zksim
