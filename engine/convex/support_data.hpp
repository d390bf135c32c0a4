#pragma once

#include <functional>

#include "convex/convex.hpp"
#include "convex/vector.hpp"

namespace graze::detail {

/// What a `SupportShape` holds, in its own frame.
struct SupportData {
  /// Takes a direction of any length, and throws `Error` rather than return a bad point.
  std::function<convex::Vector(const convex::Vector&)> support;
  LocalBounds bounds{};
  /// A point of the shape.
  convex::Vector centre{};
};

}  // namespace graze::detail
