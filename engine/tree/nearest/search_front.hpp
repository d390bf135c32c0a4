#pragma once

// Where a search of two trees ended. Each pair of triangles lies under one of its pairs of boxes,
// whose key is a lower bound on their distance plus the reading of an odometer at that time. The
// odometer adds up how far any distance can have fallen, so a pair needs no test until its key less
// the odometer is within the limit. docs/methods/exactness.md has the bounds.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tree/nearest/nearest_search.hpp"

namespace graze::detail {

class SearchFront {
 public:
  /// A box against some of the boxes that another holds, or a leaf against a leaf.
  struct Pair {
    float key;
    BoxIndex opened, kept;
    std::uint16_t side;   // Of the opened box.
    std::uint16_t lanes;  // The others have become pairs of their own.
  };

  static constexpr std::size_t most_pairs = 1 << 15;

  /// The next search starts from the roots.
  void clear() { size_ = 0; }
  /// The next search gives up after this many tests.
  void set_budget(std::size_t tests) { budget_ = tests; }

  /// Begins a search, and returns whether any pair is due. The odometer is in the world's unit.
  bool start(const SearchState& state, double odometer) {
    if (size_ == 0) zero_ = state.origin() + odometer;
    const double shift = state.in_units((state.origin() + odometer) - zero_);
    shift_ = static_cast<float>(shift);
    shift_error_ = static_cast<float>(8 * float_epsilon * std::abs(shift) +
                                      0x1p-50 * state.in_units(state.origin() + odometer + zero_));
    tests_ = 0;
    has_given_up_ = false;
    const float due = due_key(state.limit());
    first_due_ = 0;
    while (first_due_ < size_ && pairs_[first_due_].key > due) ++first_due_;
    return size_ == 0 || first_due_ < size_;
  }

  /// Too low by `shift_error_`, to cover the rounding of the shift.
  float key_of(float bound) const { return bound + (shift_ - shift_error_); }

  /// A pair with a greater key is beyond this limit.
  float due_key(float limit) const {
    const float key = limit + (shift_ + shift_error_);
    return key * (1 + std::copysign(4 * float_epsilon, key));
  }

  /// For the pairs that so many more tests can add. Returns false if it gives up instead.
  bool make_room(std::size_t tests) {
    tests_ += tests;
    const std::size_t needed = size_ + tests * lane_count;
    has_given_up_ = tests_ > budget_ || needed > most_pairs;
    if (!has_given_up_ && needed > pairs_.size()) grow(needed);
    return !has_given_up_;
  }

  void add(const Pair& pair) { pairs_[size_++] = pair; }
  Pair& operator[](std::size_t place) { return pairs_[place]; }

  std::size_t size() const { return size_; }
  std::size_t first_due() const { return first_due_; }
  std::size_t tests() const { return tests_; }
  bool has_given_up() const { return has_given_up_; }
  std::size_t heap_bytes() const { return pairs_.capacity() * sizeof(Pair); }

 private:
  void grow(std::size_t needed);

  std::vector<Pair> pairs_;
  std::size_t size_ = 0;
  double zero_ = 0;  // The distance plus odometer that has the key 0.

  // Of the present search.
  float shift_ = 0, shift_error_ = 0;  // From its floats to keys.
  std::size_t first_due_ = 0;
  std::size_t tests_ = 0, budget_ = 0;
  bool has_given_up_ = false;
};

}  // namespace graze::detail
