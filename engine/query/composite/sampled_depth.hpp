#pragma once

#include <optional>

#include "base/function_ref.hpp"
#include "query/distance/request.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

inline bool is_bare_point(const ShapeView& shape) {
  const Convex* convex = shape.convex();
  return convex != nullptr && convex->kind == CoreKind::point && convex->rounding == 0;
}

/// The depth of two shapes that meet and hold no samples, or nothing if none is short enough.
using PlainDepth = FunctionRef<std::optional<Nearest>(const Operand&, const Operand&)>;

/// The same for two shapes of which at least one holds a point cloud, voxels or a height field. No
/// move beyond `longest` is of interest.
std::optional<Nearest> sampled_depth(const Operand& a, const Operand& b, double longest,
                                     PlainDepth plain_depth);

}  // namespace graze::detail
