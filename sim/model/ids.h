#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

namespace zksim {

/// Simulated time, and lengths of it.
using Millis = std::int64_t;
inline constexpr Millis kNever = std::numeric_limits<Millis>::max();

/// A transaction's place in the log, from 1. An ensemble's epochs are not part of it.
enum class Zxid : std::int32_t { None = -1, Start = 0 };

/// An index that cannot be passed where another kind is meant. It starts as "none".
template <class Tag>
struct Id {
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t index = kNone;

  [[nodiscard]] static constexpr Id at(std::size_t place) { return {static_cast<std::uint32_t>(place)}; }
  constexpr explicit operator bool() const { return index != kNone; }
  friend constexpr bool operator==(Id, Id) = default;
  friend constexpr auto operator<=>(Id, Id) = default;
};

// Entries of the Pool.
using TextId = Id<struct TextTag>;
using PathId = Id<struct PathTag>;
using WatcherId = Id<struct WatcherTag>;  // with a client, one Watcher object
using MultiId = Id<struct MultiTag>;

// Parts of the World, numbered as they come to be and never reused.
using ClientId = Id<struct ClientTag>;
using HandleId = Id<struct HandleTag>;
using ConnectionId = Id<struct ConnectionTag>;
using SessionId = Id<struct SessionTag>;
using ServerId = Id<struct ServerTag>;

inline constexpr PathId kRootPath{0};
inline constexpr TextId kEmptyText{0};
inline constexpr WatcherId kDefaultWatcher{0};

/// A vector indexed by one kind of id.
template <class Key, class Value>
class IdVector {
 public:
  IdVector() = default;
  IdVector(const IdVector&) = default;
  IdVector(IdVector&& other) noexcept { *this = std::move(other); }
  IdVector& operator=(const IdVector&) = default;
  IdVector& operator=(IdVector&& other) noexcept {
    values_ = std::exchange(other.values_, {});
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~IdVector() = default;

  [[nodiscard]] Value& operator[](Key key) { return values_[key.index]; }
  [[nodiscard]] const Value& operator[](Key key) const { return values_[key.index]; }
  [[nodiscard]] bool has(Key key) const { return key.index < size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] auto begin() { return values_.begin(); }
  [[nodiscard]] auto end() { return values_.end(); }
  [[nodiscard]] auto begin() const { return values_.begin(); }
  [[nodiscard]] auto end() const { return values_.end(); }

  void reserve(std::size_t count) { values_.reserve(count); }

  /// The key that `add` will give next.
  [[nodiscard]] Key next_key() const { return Key::at(size_); }
  Key add(Value value) {
    if (size_ == values_.capacity()) [[unlikely]]
      make_room(size_ + 1);
    values_.push_back(std::move(value));
    return Key::at(size_++);
  }

  /// The value for `key`, made (with all before it) if need be.
  [[gnu::always_inline]] Value& grow_to(Key key) {
    if (!has(key)) [[unlikely]]
      grow(key);
    return values_[key.index];
  }

  /// Makes a value for each key of `other`.
  template <class Other>
  void fit(const IdVector<Key, Other>& other) {
    if (other.size() > size_) grow(Key::at(other.size() - 1));
  }

  /// Every key so far: `for (ClientId client : clients.ids())`.
  [[nodiscard]] auto ids() const { return Keys{.stop = Key::at(size())}; }

 private:
  // A large one grows by a quarter, or the room it has to spare would take a run past a cap on memory.
  [[gnu::noinline, gnu::cold]] void make_room(std::size_t count) {
    constexpr std::size_t kLarge = 32'000'000 / sizeof(Value);
    values_.reserve(std::max(count, size_ + (size_ < kLarge ? size_ : size_ / 4)));
  }
  [[gnu::noinline, gnu::cold]] void grow(Key key) {
    if (key.index >= values_.capacity()) make_room(std::size_t{key.index} + 1);
    values_.resize(std::size_t{key.index} + 1);
    size_ = values_.size();
  }

  struct Keys {
    Key at{0};
    Key stop;
    [[nodiscard]] Keys begin() const { return *this; }
    [[nodiscard]] Key end() const { return stop; }
    bool operator==(Key other) const { return at == other; }
    Key operator*() const { return at; }
    void operator++() { ++at.index; }
  };

  std::vector<Value> values_;
  std::size_t size_ = 0;  // the vector would have to work it out at every look
};

/// Two ids as one key of a hash table.
template <class A, class B>
[[nodiscard]] constexpr std::uint64_t pair_key(Id<A> first, Id<B> second) {
  return std::uint64_t{first.index} << 32U | second.index;
}

/// Spreads consecutive numbers over a table whose size is a power of two.
struct Spread {
  [[nodiscard]] constexpr std::size_t operator()(std::uint64_t key) const {
    const std::uint64_t product = (key ^ key >> 29U) * 0x9E3779B97F4A7C15ULL;
    return product ^ product >> 32U;
  }
};

}  // namespace zksim

template <class Tag>
struct std::hash<zksim::Id<Tag>> {
  std::size_t operator()(zksim::Id<Tag> id) const noexcept { return zksim::Spread{}(id.index); }
};
