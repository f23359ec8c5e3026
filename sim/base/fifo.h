#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace zksim {

/// A contiguous queue that allocates nothing until its first push, unlike std::deque.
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
    slots_ = std::move(other.slots_);
    head_ = std::exchange(other.head_, nullptr);
    tail_ = std::exchange(other.tail_, nullptr);
    limit_ = std::exchange(other.limit_, nullptr);
    return *this;
  }

  [[nodiscard]] bool empty() const { return head_ == tail_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(tail_ - head_); }
  [[nodiscard]] const Item& front() const { return (*this)[0]; }
  [[nodiscard]] const Item& back() const { return (*this)[size() - 1]; }
  [[nodiscard]] const Item& operator[](std::size_t place) const {
    assert(place < size());
    return head_[place];
  }
  [[nodiscard]] const Item* begin() const { return head_; }
  [[nodiscard]] const Item* end() const { return tail_; }
  [[nodiscard]] Item* begin() { return head_; }
  [[nodiscard]] Item* end() { return tail_; }

  // These are inlined so that the caller's item is built right in its slot, and not copied there.
  [[gnu::always_inline]] Item& push(Item&& item) { return next_slot() = std::move(item); }
  [[gnu::always_inline]] Item& push(const Item& item) { return next_slot() = item; }
  /// Adds a default item, for the caller to fill in.
  [[gnu::always_inline]] Item& push() {
    Item* slot = &next_slot();
    std::destroy_at(slot);
    return *::new (slot) Item;
  }

  /// Pops without moving: the item stays where it is until the next push.
  Item& take() {
    assert(!empty());
    Item& item = *head_++;
    if (empty()) clear();
    return item;
  }
  Item pop() { return std::move(take()); }
  Item pop_back() {
    assert(!empty());
    Item& item = *--tail_;
    if (empty()) clear();
    return std::move(item);
  }
  void clear() { head_ = tail_ = slots_.get(); }

 private:
  using Slots = Item[];  // NOLINT(modernize-avoid-c-arrays): a vector would keep its size a second time

  [[gnu::always_inline]] Item& next_slot() {
    if (tail_ == limit_) [[unlikely]]
      make_room();
    return *tail_++;
  }

  [[gnu::noinline, gnu::cold]] void make_room() {
    const auto capacity = static_cast<std::size_t>(limit_ - slots_.get());
    if (2 * size() < capacity) {
      tail_ = std::move(head_, tail_, slots_.get());
    } else {
      const std::size_t larger = std::max<std::size_t>(1, 2 * capacity);
      auto slots = std::make_unique<Slots>(larger);
      tail_ = std::move(head_, tail_, slots.get());
      limit_ = slots.get() + larger;
      slots_ = std::move(slots);
    }
    head_ = slots_.get();
  }

  std::unique_ptr<Slots> slots_;  // slots_ <= head_ <= tail_ <= limit_; an empty queue starts at slots_
  Item* head_ = nullptr;
  Item* tail_ = nullptr;
  Item* limit_ = nullptr;
};

}  // namespace zksim
