#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <set>
#include <utility>

#include "sim/base/boxed.h"

namespace zksim {

/// A sorted set that mostly has one or two items, which then need no allocation. Unlike a flat set, it
/// takes logarithmic time when it has many.
template <class Item>
class SmallSet {
 public:
  [[nodiscard]] bool empty() const { return held_ == 0; }

  /// Null if there is none.
  [[nodiscard]] const Item* find(const Item& item) const {
    if (held_ > 0 && least_[0] == item) return least_.data();
    if (held_ > 1 && least_[1] == item) return &least_[1];
    if (!rest_) return nullptr;
    const auto found = rest_->find(item);
    return found != rest_->end() ? &*found : nullptr;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    if (held_ > 0) visit(least_[0]);
    if (held_ < 2) [[likely]]
      return;
    visit(least_[1]);
    if (!rest_) return;
    for (const Item& item : *rest_) visit(item);
  }

  /// False if it was there already.
  bool insert(Item item) {
    if (held_ > 0) [[unlikely]]
      return insert_another(item);
    least_[0] = item;
    held_ = 1;
    return true;
  }

  /// The set must contain the item.
  void erase(Item item) {
    assert(find(item) != nullptr);
    if (held_ > 1) [[unlikely]]
      return erase_one_of_several(item);
    held_ = 0;
  }

  /// Calls the predicate once for each item, in no particular order.
  template <class Predicate>
  void erase_if(Predicate goes) {
    if (held_ > 1) [[unlikely]] {
      if (rest_ && std::erase_if(*rest_, goes) > 0 && rest_->empty()) rest_.reset();
      if (goes(least_[1])) erase(least_[1]);
    }
    if (held_ > 0 && goes(least_[0])) erase(least_[0]);
  }

 private:
  [[gnu::noinline]] bool insert_another(Item item) {
    if (find(item) != nullptr) return false;
    for (std::uint8_t i = 0; i < held_; ++i) {
      if (item < least_[i]) std::swap(item, least_[i]);
    }
    if (held_ == 1) {
      least_[held_++] = item;
    } else {
      (rest_ ? *rest_ : rest_.emplace()).insert(item);
    }
    return true;
  }

  [[gnu::noinline]] void erase_one_of_several(Item item) {
    if (item == least_[0]) item = least_[0] = least_[1];
    if (!rest_) {
      held_ = 1;
      return;
    }
    if (item == least_[1]) item = least_[1] = *rest_->begin();
    rest_->erase(item);
    if (rest_->empty()) rest_.reset();
  }

  std::array<Item, 2> least_{};  // the smallest items, in order
  std::uint8_t held_ = 0;        // how many of least_ are in use
  Boxed<std::set<Item>> rest_;   // the larger items; absent if there are none
};

}  // namespace zksim
