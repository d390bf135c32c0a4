#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "graze/error.hpp"
#include "shape/composite/composite.hpp"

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

BoundingBall ball_around_part(const Operand& part) {
  const std::optional<Bounds> bounds = local_bounds(part.shape);
  if (!bounds) return {{}, infinity};
  const double rounding = 0x1p-44 * (bounds->reach() + norm1(part.placement.translation));
  return {part.placement.to_world(bounds->center()),
          (0.5 + ball_margin) * length(bounds->size()) + rounding};
}

void check_compound_limits(const Composite::Summary& summary) {
  if (summary.depth > max_compound_depth) {
    throw Error(ErrorCode::limit_exceeded,
                "compounds are nested more than " + std::to_string(max_compound_depth) + " deep");
  }
  if (summary.shape_count > max_compound_shapes) {
    throw Error(ErrorCode::limit_exceeded, "a compound holds more than " +
                                               std::to_string(max_compound_shapes) +
                                               " shapes, with those of the compounds in it");
  }
}

}  // namespace

struct CompoundData final : Composite {
  explicit CompoundData(std::vector<Compound::Part> given_parts) : parts(std::move(given_parts)) {
    if (parts.empty()) throw Error(ErrorCode::invalid_shape, "a compound needs at least one part");
    std::vector<BoundingBall> balls;
    Bounds all;
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
      placements_.push_back(
          checked_placement(Pose(parts[i].pose), "the pose of part " + std::to_string(i)));
      const Operand part = local_part(i);
      const Composite* inner = part.shape.composite();
      if (inner != nullptr) summary_.depth = std::max(summary_.depth, inner->summary().depth + 1);
      summary_.shape_count += inner != nullptr ? inner->summary().shape_count : 1;
      const auto [center, radius] = balls.emplace_back(ball_around_part(part));
      all.merge(Bounds::around(center, {radius, radius, radius}));
    }
    check_compound_limits(summary_);
    summary_.part_count = static_cast<std::uint32_t>(parts.size());
    if (all.max.x < infinity) summary_.bounds = all;
    balls_ = BallTree(balls);
  }

  static const CompoundData& of(const Compound& compound) { return *compound.data_; }

  const Summary& summary() const override { return summary_; }

  Operand local_part(std::uint32_t index) const override {
    return {ShapeRef(parts[index].shape), placements_[index]};
  }

  bool search(BallBound bound, const double& limit, PartVisit visit) const override {
    return balls_.search(bound, limit, visit);
  }

  std::vector<Compound::Part> parts;

 private:
  std::vector<Placement> placements_;
  BallTree balls_;
  Summary summary_;
};

const Composite& composite_of(const Compound& compound) { return CompoundData::of(compound); }

}  // namespace detail

Compound::Compound(std::vector<Part> parts)
    : data_(std::make_shared<const detail::CompoundData>(std::move(parts))) {}

const std::vector<Compound::Part>& Compound::parts() const { return data_->parts; }

}  // namespace graze
