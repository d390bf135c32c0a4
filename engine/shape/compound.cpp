#include "shape/compound.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "base/direction.hpp"
#include "graze/error.hpp"

namespace graze {
namespace detail {
namespace {

// Queries recurse once a level.
constexpr int max_compound_depth = 64;

// A query may visit every shape, and compounds that share their parts double them at each level.
constexpr std::size_t max_compound_shapes = std::size_t{1} << 24;

// A ball is widened by this share of its diameter, for a part whose rotation is only
// float-accurate.
constexpr double ball_margin = 1e-4;

CompoundData::PlacedPart placed_part(const Compound::Part& part, std::size_t index) {
  const Placement placement =
      checked_placement(Pose(part.pose), "the pose of part " + std::to_string(index));
  const std::optional<LocalBounds> bounds = local_bounds(part.shape);
  if (!bounds) return {{{}, std::numeric_limits<double>::infinity()}, placement};
  const double rounding =
      0x1p-44 * (norm1(bounds->min) + norm1(bounds->max) + norm1(placement.translation));
  return {{placement.to_world(0.5 * (bounds->min + bounds->max)),
           (0.5 + ball_margin) * length(bounds->max - bounds->min) + rounding},
          placement};
}

}  // namespace

std::optional<LocalBounds> local_bounds(ShapeRef shape) {
  if (const auto* compound = shape.get_if<Compound>()) return CompoundData::of(*compound).bounds;
  if (const auto* model = shape.get_if<Model>()) {
    const ModelFrame& frame = ModelData::of(*model).tree.frame;
    const Point center = frame.origin + frame.bounds_center;
    return LocalBounds{center - frame.bounds_half, center + frame.bounds_half};
  }
  if (shape.type() == ShapeType::half_space) return std::nullopt;
  return convex_of(shape).bounds();
}

CompoundData::CompoundData(std::vector<Compound::Part> given_parts)
    : parts(std::move(given_parts)) {
  if (parts.empty()) throw Error(ErrorCode::invalid_shape, "a compound needs at least one part");
  constexpr double infinity = std::numeric_limits<double>::infinity();
  LocalBounds all{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}};
  for (const Compound::Part& part : parts) {
    const auto* inner = part.shape.get_if<Compound>();
    if (inner != nullptr) depth = std::max(depth, of(*inner).depth + 1);
    shape_count += inner != nullptr ? of(*inner).shape_count : 1;
    const PlacedPart& placed = placed_parts.emplace_back(placed_part(part, placed_parts.size()));
    for (int i = 0; i < 3; ++i) {
      all.min[i] = std::min(all.min[i], placed.center[i] - placed.radius);
      all.max[i] = std::max(all.max[i], placed.center[i] + placed.radius);
    }
  }
  if (depth > max_compound_depth) {
    throw Error(ErrorCode::limit_exceeded,
                "compounds are nested more than " + std::to_string(max_compound_depth) + " deep");
  }
  if (shape_count > max_compound_shapes) {
    throw Error(ErrorCode::limit_exceeded, "a compound holds more than " +
                                               std::to_string(max_compound_shapes) +
                                               " shapes, with those of the compounds in it");
  }
  if (all.max[0] < infinity) bounds = all;
  balls = BallTree(std::vector<BoundingBall>(placed_parts.begin(), placed_parts.end()));
}

PartsAgainst::PartsAgainst(const PlacedCompound& compound, const Operand& other)
    : data_(CompoundData::of(compound.compound)),
      placement_(compound.placement),
      other_placement_(other.placement),
      other_bounds_(local_bounds(other.shape)) {}

double PartsAgainst::bound_of(const BoundingBall& part) const {
  if (!other_bounds_) return 0;
  const Point center = other_placement_.to_local(placement_.to_world(part.center));
  Point outside;
  for (int i = 0; i < 3; ++i)
    outside[i] =
        std::max({other_bounds_->min[i] - center[i], center[i] - other_bounds_->max[i], 0.0});
  const double skew = 8 * (placement_.skew + other_placement_.skew) + 0x1p-44;
  const double rounding = 0x1p-44 * (norm1(part.center) + norm1(placement_.translation) +
                                     norm1(other_placement_.translation));
  return (1 - skew) * length(outside) - (1 + skew) * part.radius - skew * norm1(center) - rounding;
}

}  // namespace detail

Compound::Compound(std::vector<Part> parts)
    : data_(std::make_shared<const detail::CompoundData>(std::move(parts))) {}

const std::vector<Compound::Part>& Compound::parts() const { return data_->parts; }

}  // namespace graze
