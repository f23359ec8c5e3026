#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace zksim {

/// A queue that costs nothing while empty, unlike std::deque: a world has several for each client.
template <class Item>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::size_t size() const { return items_.size() - head_; }
  [[nodiscard]] const Item& front() const { return items_[head_]; }
  [[nodiscard]] const Item& back() const { return items_.back(); }
  [[nodiscard]] const Item& operator[](std::size_t place) const { return items_[head_ + place]; }
  [[nodiscard]] const Item* begin() const { return items_.data() + head_; }
  [[nodiscard]] const Item* end() const { return items_.data() + items_.size(); }
  [[nodiscard]] Item* begin() { return items_.data() + head_; }
  [[nodiscard]] Item* end() { return items_.data() + items_.size(); }

  Item& push(Item item) { return items_.emplace_back(std::move(item)); }

  Item pop() {
    Item item = std::move(items_[head_++]);
    if (head_ == items_.size()) {
      clear();
    } else if (head_ > size()) {
      items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(std::exchange(head_, 0)));
    }
    return item;
  }

  void clear() {
    items_.clear();
    head_ = 0;
  }

 private:
  std::vector<Item> items_;
  std::size_t head_ = 0;
};

}  // namespace zksim
