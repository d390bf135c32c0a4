#pragma once

#include <functional>

#include "convex/convex.hpp"
#include "convex/vector.hpp"

namespace graze::detail {

/// What a `SupportShape` holds, in its own frame.
struct SupportData {
  /// Takes a direction of any length, and throws `Error` rather than return a bad point.
  std::function<Point(const Point&)> support;
  Bounds bounds{};
  /// A point of the shape.
  Point centre{};
};

}  // namespace graze::detail
