#pragma once

#include <memory>
#include <optional>
#include <utility>

namespace zksim {

/// A std::optional whose value is on the heap, so that an absent one takes only a pointer's room.
template <class Value>
class Boxed {
 public:
  Boxed() = default;
  Boxed(std::nullopt_t /*none*/) {}
  Boxed(Value value) : value_{std::make_unique<Value>(std::move(value))} {}
  Boxed(const Boxed& other) : value_{other ? std::make_unique<Value>(*other) : nullptr} {}
  Boxed(Boxed&&) noexcept = default;
  Boxed& operator=(Boxed other) noexcept {
    value_.swap(other.value_);
    return *this;
  }

  [[nodiscard]] bool has_value() const { return value_ != nullptr; }
  explicit operator bool() const { return has_value(); }
  Value& operator*() { return *value_; }
  const Value& operator*() const { return *value_; }
  Value* operator->() { return value_.get(); }
  const Value* operator->() const { return value_.get(); }
  [[nodiscard]] Value value_or(Value otherwise) const { return value_ ? *value_ : std::move(otherwise); }

  Value& emplace() { return *(value_ = std::make_unique<Value>()); }
  void reset() { value_.reset(); }

  friend bool operator==(const Boxed& a, const Boxed& b) { return a && b ? *a == *b : !a && !b; }

 private:
  std::unique_ptr<Value> value_;
};

}  // namespace zksim
