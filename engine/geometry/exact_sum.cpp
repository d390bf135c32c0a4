#include "geometry/exact_sum.hpp"

#include <bit>
#include <cmath>

namespace graze::detail {
namespace {

__extension__ using Wide = unsigned __int128;

/// The magnitude of a double is `mantissa * 2^(place - 1074)`.
struct Decomposed {
  std::uint64_t mantissa;
  int place;
  bool negative;
};

Decomposed decompose(double value) {
  constexpr std::uint64_t hidden_bit = std::uint64_t{1} << 52;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto exponent = static_cast<int>((bits >> 52) & 0x7ff);
  const std::uint64_t fraction = bits & (hidden_bit - 1);
  const bool negative = (bits >> 63) != 0;
  if (exponent == 0) return {fraction, 0, negative};
  return {fraction | hidden_bit, exponent - 1, negative};
}

}  // namespace

void ExactSum::use_digits(int begin, int end) {
  if (begin_ == end_) begin_ = end_ = begin;
  while (begin_ > begin) digits_[--begin_] = 0;
  while (end_ < end) digits_[end_++] = 0;
}

void ExactSum::add_product(double a, double b, double c) {
  if (a == 0 || b == 0 || c == 0) return;
  const Decomposed x = decompose(a);
  const Decomposed y = decompose(b);
  const Decomposed z = decompose(c);
  const int place = x.place + y.place + z.place;
  const int first = place / digit_bits;
  const int shift = place % digit_bits;

  // The shift is shared out so that no factor outgrows 64 bits: 53 + 11 at most.
  const int third = shift / 3;
  const Wide xy = Wide{x.mantissa << third} * (y.mantissa << (shift - third) / 2);
  const std::uint64_t last = z.mantissa << (shift - third + 1) / 2;
  const Wide low = Wide{static_cast<std::uint64_t>(xy)} * last;
  const Wide high = (xy >> 64) * last + (low >> 64);
  const std::array<std::uint64_t, 3> words{static_cast<std::uint64_t>(low),
                                           static_cast<std::uint64_t>(high),
                                           static_cast<std::uint64_t>(high >> 64)};

  use_digits(first, first + product_digits);
  const std::int64_t sign = (x.negative != y.negative) != z.negative ? -1 : 1;
  for (int word = 0; word < 3; ++word) {
    digits_[first + 2 * word] += sign * static_cast<std::uint32_t>(words[word]);
    digits_[first + 2 * word + 1] += sign * static_cast<std::int64_t>(words[word] >> digit_bits);
  }
}

void ExactSum::add_product(TwoTerms a, TwoTerms b, TwoTerms c) {
  for (const double x : {a.high, a.low}) {
    if (x == 0) continue;
    for (const double y : {b.high, b.low}) {
      if (y == 0) continue;
      add_product(x, y, c.high);
      add_product(x, y, c.low);
    }
  }
}

int ExactSum::sign() const {
  std::int64_t carry = 0;
  std::uint32_t remainder_bits = 0;
  for (int i = begin_; i < end_; ++i) {
    carry += digits_[i];
    remainder_bits |= static_cast<std::uint32_t>(carry);
    carry >>= digit_bits;
  }
  // The digits left behind are not negative, and together less than one unit of the carry.
  if (carry != 0) return carry > 0 ? 1 : -1;
  return remainder_bits != 0 ? 1 : 0;
}

WideNumber ExactSum::rounded() const {
  const int sum_sign = sign();
  WideNumber result{0, 0};
  std::int64_t carry = 0;
  for (int i = begin_; i < end_ || carry != 0; ++i) {
    if (i < end_) carry += sum_sign * digits_[i];
    const double digit = static_cast<std::uint32_t>(carry);
    carry >>= digit_bits;
    if (digit == 0) continue;
    const int exponent = i * digit_bits - 3 * 1074;
    result = {std::ldexp(result.fraction, result.exponent - exponent) + sum_sign * digit, exponent};
  }
  return result;
}

}  // namespace graze::detail
