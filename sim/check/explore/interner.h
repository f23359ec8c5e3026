#pragma once

#include <tsl/robin_set.h>

#include <cstdint>
#include <span>
#include <vector>

namespace zksim::search {

/// Numbers each distinct row of words from 0, in the order they are first seen. Rows are compared whole, so
/// two states are never taken for one by a clash of hashes.
class Interner {
 public:
  Interner() : ids_{0, Hash{this}, Equal{this}} {}
  Interner(const Interner&) = delete;
  Interner& operator=(const Interner&) = delete;

  std::uint32_t intern(std::span<const std::uint32_t> words);
  [[nodiscard]] std::size_t size() const { return ends_.size() - 1; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Hash {
    const Interner* owner;
    std::size_t operator()(std::uint32_t id) const;
  };
  struct Equal {
    const Interner* owner;
    bool operator()(std::uint32_t a, std::uint32_t b) const;
  };

  [[nodiscard]] std::span<const std::uint32_t> row(std::uint32_t id) const;

  std::vector<std::uint32_t> words_;
  std::vector<std::size_t> ends_{0};
  std::span<const std::uint32_t> sought_;  // the row being looked up, under the next unused id
  tsl::robin_set<std::uint32_t, Hash, Equal, std::allocator<std::uint32_t>, /*StoreHash=*/true> ids_;
};

}  // namespace zksim::search
