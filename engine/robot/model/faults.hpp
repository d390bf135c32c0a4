#pragma once

#include <cmath>
#include <span>
#include <string>
#include <string_view>

#include "graze/error.hpp"
#include "graze/robot.hpp"

namespace graze::detail::robot {

[[noreturn]] inline void reject(const std::string& fault,
                                ErrorCode code = ErrorCode::invalid_argument) {
  throw Error(code, fault);
}

/// Such as `link "hand"`.
inline std::string named(std::string_view kind, std::string_view name) {
  return std::string(kind) + " \"" + std::string(name) + '"';
}

inline double checked_length(double length, const std::string& name) {
  if (length < 0) reject(name + " is negative");
  if (!(length <= max_coordinate)) reject(name + " is not a finite length");
  return length;
}

[[noreturn]] void reject_configuration(std::span<const double> values,
                                       std::span<const RobotVariable> variables);

inline void check_configuration(std::span<const double> values,
                                std::span<const RobotVariable> variables) {
  bool is_sound = values.size() == variables.size();
  for (const double value : values) is_sound &= std::abs(value) <= max_coordinate;
  if (!is_sound) reject_configuration(values, variables);
}

}  // namespace graze::detail::robot
