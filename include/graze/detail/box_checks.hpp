#pragma once

// Input checks of the box templates. Their messages are built in the library.

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "graze/error.hpp"
#include "graze/pose.hpp"

namespace graze::detail {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

[[noreturn]] void refuse_limits(int axis, double min, double max);
[[noreturn]] void refuse_number(ErrorCode code, const char* name, double value, const char* rule);

/// Throws unless two lists that go together are equally long.
void check_same_count(std::size_t boxes, std::size_t others, const char* others_name);

// These read a number's bits. They are compiled with the user's flags, and under -ffast-math a
// compiler takes every number to be finite.
inline std::uint64_t magnitude_bits(double value) {
  return std::bit_cast<std::uint64_t>(value) << 1;
}
inline constexpr std::uint64_t infinite_magnitude = std::uint64_t{0x7ff} << 53;
inline bool is_finite_number(double value) { return magnitude_bits(value) < infinite_magnitude; }
inline bool is_nan(double value) { return magnitude_bits(value) > infinite_magnitude; }

/// Whether a finite number lies from `min` to `max`.
inline bool are_limits(double min, double max) {
  if (is_finite_number(min) && is_finite_number(max)) return min <= max;
  return !is_nan(min) && !is_nan(max) && (is_finite_number(min) || min < 0) &&
         (is_finite_number(max) || max > 0);
}

inline void check_number(double value, const char* name,
                         ErrorCode code = ErrorCode::invalid_argument) {
  if (magnitude_bits(value) <= magnitude_bits(max_coordinate)) return;
  refuse_number(code, name, value, "finite and within max_coordinate");
}

template <class Vector>
void check_numbers(const Vector& vector, const char* name,
                   ErrorCode code = ErrorCode::invalid_argument) {
  for (int i = 0; i < vector.size(); ++i) check_number(vector[i], name, code);
}

inline void check_length(double value, const char* name) {
  check_number(value, name, ErrorCode::invalid_shape);
  if (value < 0) refuse_number(ErrorCode::invalid_shape, name, value, "zero or more");
}

}  // namespace graze::detail
