#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace zksim {

/// A queue that costs nothing while empty, unlike std::deque: a world has several for each client.
template <class Item>
class Fifo {
 public:
  Fifo() = default;
  Fifo(const Fifo& other) { *this = other; }
  Fifo(Fifo&& other) noexcept { *this = std::move(other); }
  ~Fifo() = default;

  Fifo& operator=(const Fifo& other) {
    if (this == &other) return *this;
    clear();
    for (const Item& item : other) push(item);
    return *this;
  }
  Fifo& operator=(Fifo&& other) noexcept {
    slots_ = std::exchange(other.slots_, {});
    head_ = std::exchange(other.head_, 0);
    tail_ = std::exchange(other.tail_, 0);
    return *this;
  }

  [[nodiscard]] bool empty() const { return tail_ == 0; }
  [[nodiscard]] std::size_t size() const { return tail_ - head_; }
  [[nodiscard]] const Item& front() const { return slots_[head_]; }
  [[nodiscard]] const Item& back() const { return slots_[tail_ - 1]; }
  [[nodiscard]] const Item& operator[](std::size_t place) const { return slots_[head_ + place]; }
  [[nodiscard]] const Item* begin() const { return slots_.data() + head_; }
  [[nodiscard]] const Item* end() const { return slots_.data() + tail_; }
  [[nodiscard]] Item* begin() { return slots_.data() + head_; }
  [[nodiscard]] Item* end() { return slots_.data() + tail_; }

  // Inlined, an item is built in its slot. Copying one that has just been built stalls the processor.
  [[gnu::always_inline]] Item& push(Item&& item) { return next_slot() = std::move(item); }
  [[gnu::always_inline]] Item& push(const Item& item) { return next_slot() = item; }

  /// Pops without moving: the item stays where it is until the next push.
  Item& take() {
    Item& item = slots_[head_++];
    if (head_ == tail_) clear();
    return item;
  }
  Item pop() { return std::move(take()); }
  Item pop_back() {
    Item& item = slots_[--tail_];
    if (head_ == tail_) clear();
    return std::move(item);
  }
  void clear() { head_ = tail_ = 0; }

 private:
  [[gnu::always_inline]] Item& next_slot() {
    if (tail_ == slots_.size()) [[unlikely]]
      make_room();
    return slots_[tail_++];
  }

  [[gnu::noinline]] void make_room() {
    if (head_ <= size()) return slots_.resize(std::max<std::size_t>(1, 2 * slots_.size()));
    std::move(begin(), end(), slots_.data());
    tail_ -= std::exchange(head_, 0);
  }

  std::vector<Item> slots_;
  std::uint32_t head_ = 0;
  std::uint32_t tail_ = 0;
};

}  // namespace zksim
