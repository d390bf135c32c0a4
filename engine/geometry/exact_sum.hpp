#pragma once

#include <array>
#include <cstdint>

namespace graze::detail {

/// A real number that is exactly `high + low`.
struct TwoTerms {
  double high, low;
};

/// `a - b` without rounding (Knuth's two-sum). It holds for subnormal numbers too.
inline TwoTerms exact_difference(double a, double b) {
  const double high = a - b;
  const double b_part = a - high;
  return {high, (a - (high + b_part)) + (b_part - b)};
}

/// `fraction * 2^exponent`, which may be beyond the range of a double.
struct WideNumber {
  double fraction;
  int exponent;
};

/// A sum of products of three finite doubles, without rounding, overflow or underflow. It is a
/// fixed-point integer as wide as the range of those products, and touches only the digits in use.
class ExactSum {
 public:
  void add_product(double a, double b, double c);
  void add_product(TwoTerms a, TwoTerms b, TwoTerms c);

  /// -1, 0 or 1.
  int sign() const;
  /// Within two roundings. The fraction is 0, or has a magnitude from 1 to 2^32.
  WideNumber rounded() const;

 private:
  static constexpr int digit_bits = 32;
  // Three mantissas of 53 bits, at any offset within the lowest digit.
  static constexpr int product_digits = 6;
  // A double's lowest bit is at one of 2046 places.
  static constexpr int digit_count = 3 * 2046 / digit_bits + product_digits + 1;

  void use_digits(int begin, int end);

  // Carries wait in the upper half of each digit, which has room for 2^31 products. Only
  // [begin_, end_) is initialised.
  std::array<std::int64_t, digit_count> digits_;
  int begin_ = 0;
  int end_ = 0;
};

}  // namespace graze::detail
