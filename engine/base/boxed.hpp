#pragma once

#include <memory>

namespace graze::detail {

/// An optional value on the heap, for one that is large, and is rare or must not move. A copy
/// copies it.
template <class Value>
class Boxed {
 public:
  Boxed() = default;
  explicit Boxed(Value&& value) : value_(std::make_unique<Value>(std::move(value))) {}
  Boxed(const Boxed& other) : value_(other ? std::make_unique<Value>(*other.value_) : nullptr) {}
  Boxed(Boxed&&) noexcept = default;
  Boxed& operator=(Boxed other) noexcept {
    value_.swap(other.value_);
    return *this;
  }
  ~Boxed() = default;

  void emplace() { value_ = std::make_unique<Value>(); }
  explicit operator bool() const { return value_ != nullptr; }
  Value& operator*() { return *value_; }
  const Value& operator*() const { return *value_; }
  Value* operator->() { return value_.get(); }
  const Value* operator->() const { return value_.get(); }

 private:
  std::unique_ptr<Value> value_;
};

}  // namespace graze::detail
