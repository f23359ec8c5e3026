#include "sim/check/explore/interner.h"

#include <algorithm>
#include <string_view>

namespace zksim::search {

std::span<const std::uint32_t> Interner::row(std::uint32_t id) const {
  return id == size() ? sought_ : std::span{words_}.subspan(ends_[id], ends_[id + 1] - ends_[id]);
}

std::size_t Interner::Hash::operator()(std::uint32_t id) const {
  const std::span<const std::uint32_t> words = owner->row(id);
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

bool Interner::Equal::operator()(std::uint32_t a, std::uint32_t b) const {
  const auto first = owner->row(a);
  const auto second = owner->row(b);
  return std::equal(first.begin(), first.end(), second.begin(), second.end());
}

std::uint32_t Interner::intern(std::span<const std::uint32_t> words) {
  sought_ = words;
  const auto [place, fresh] = ids_.insert(static_cast<std::uint32_t>(size()));
  if (fresh) {
    words_.insert(words_.end(), words.begin(), words.end());
    ends_.push_back(words_.size());
  }
  return *place;
}

std::size_t Interner::bytes() const {
  constexpr std::size_t kBucket = 12;
  return words_.capacity() * sizeof(std::uint32_t) + ends_.capacity() * sizeof(std::size_t) +
         ids_.bucket_count() * kBucket;
}

}  // namespace zksim::search
