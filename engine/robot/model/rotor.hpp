#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace graze::detail::robot {

struct Rotor {
  double cosine, sine;
};

/// Beyond this a double holds no angle, and `rotor_of` would give no rotation.
inline double bounded_angle(double angle) { return std::min(std::max(angle, -1e15), 1e15); }

template <int N>
inline constexpr double inverse_factorial = inverse_factorial<N - 1> / N;
template <>
inline constexpr double inverse_factorial<0> = 1;

/// The sum of (-1)^k square^k / (N + 2k)! for k from 0 to 7.
template <int N>
[[gnu::always_inline]] inline double taylor_tail(double square) {
  const double fourth = square * square;
  const double first = inverse_factorial<N> - square * inverse_factorial<N + 2>;
  const double second = inverse_factorial<N + 4> - square * inverse_factorial<N + 6>;
  const double third = inverse_factorial<N + 8> - square * inverse_factorial<N + 10>;
  const double last = inverse_factorial<N + 12> - square * inverse_factorial<N + 14>;
  return (first + fourth * second) + (fourth * fourth) * (third + fourth * last);
}

/// For a `bounded_angle`. It is right to 2e-16 up to a million radians, and beyond that to the
/// angle's own rounding. Unlike the C library's, it has no branch, so a loop of them fills vectors,
/// and it gives the same bits on every processor.
[[gnu::always_inline]] inline Rotor rotor_of(double angle) {
  // A quarter turn in two parts. The first has 33 bits, so its multiples are exact.
  constexpr double quarter_head = 0x1.921fb544p+0, quarter_tail = 0x1.0b4611a626331p-34;
  // Adding this and taking it away again rounds to a whole number.
  constexpr double rounder = 0x1.8p52;
  const double quarters = (angle * (2 / std::numbers::pi) + rounder) - rounder;
  const double rest = (angle - quarters * quarter_head) - quarters * quarter_tail;
  const double square = rest * rest;
  const double cosine = 1 - square * taylor_tail<2>(square);
  const double sine = rest - (rest * square) * taylor_tail<3>(square);
  const double quadrant = quarters - 4 * ((0.25 * quarters + rounder) - rounder);  // -2 to 2.
  const double whole_cosine = 1 - std::abs(quadrant), whole_sine = quadrant * (1 + whole_cosine);
  return {whole_cosine * cosine - whole_sine * sine, whole_sine * cosine + whole_cosine * sine};
}

}  // namespace graze::detail::robot
