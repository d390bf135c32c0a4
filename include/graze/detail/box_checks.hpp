#pragma once

// Input checks of the box templates. Their messages are built in the library.

#include <cmath>
#include <cstddef>
#include <limits>

#include "graze/error.hpp"
#include "graze/pose.hpp"

namespace graze::detail {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

[[noreturn]] void refuse_limits(int axis, double min, double max);
[[noreturn]] void refuse_number(ErrorCode code, const char* name, double value, const char* rule);

/// Throws unless two lists that go together are equally long.
void check_same_count(std::size_t boxes, std::size_t others, const char* others_name);

inline void check_number(double value, const char* name,
                         ErrorCode code = ErrorCode::invalid_argument) {
  if (std::abs(value) <= max_coordinate) return;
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
