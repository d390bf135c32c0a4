// Three sieves keep a search from visiting the parts of a sampled composite one by one.
// - Every box is tested against a turned box around the other shape.
// - A part that misses the other shape's hull leaves a plane, which rules out its neighbours.
// - If many parts get through all the same, as into the hollow of a mesh, whole boxes are measured
//   against the shape itself.

#include "query/composite/parts_against.hpp"

#include <algorithm>

#include "convex/hull/hull.hpp"
#include "graze/error.hpp"
#include "query/separation.hpp"
#include "shape/composite/grid.hpp"
#include "shape/model/outline.hpp"

namespace graze::detail {
namespace {

// Distances are this accurate, as a share of the shapes' sizes.
constexpr double distance_accuracy = 0x1p-29;

/// The points within `rounding` of a box, in a shape's own frame.
struct OwnBox {
  Point center, half;
  Matrix axes = identity_placement.rotation;
  double rounding = 0;
  double skew = 0;  // Of the axes.
};

OwnBox root_box_of(const Tree& tree) {
  const FloatBox box =
      tree.is_oriented() ? box_in_lane(tree.obb_nodes[0], 0) : box_in_lane(tree.aabb_nodes[0], 0);
  const auto widened = [](const Float3& v) { return Point{v[0], v[1], v[2]}; };
  return {tree.frame.origin + tree.frame.scale * widened(box.center),
          tree.frame.scale * widened(box.half),
          {widened(box.axes[0]), widened(box.axes[1]), widened(box.axes[2])},
          0,
          32 * float_epsilon};
}

std::optional<OwnBox> own_box_of(const ShapeView& shape) {
  if (const ModelData* model = shape.model()) return root_box_of(model->trees.whole);
  const Convex* convex = shape.convex();
  const std::optional<Bounds> bounds =
      convex != nullptr ? convex->core().bounds() : local_bounds(shape);
  if (!bounds) return std::nullopt;
  return OwnBox{bounds->center(), 0.5 * bounds->size(), identity_placement.rotation,
                convex != nullptr ? convex->rounding : 0};
}

Point positive_part(const Point& gaps) { return greater(gaps, {0, 0, 0}); }

}  // namespace

PartsAgainst::PartsAgainst(const PlacedComposite& composite, const Operand& other)
    : composite_(composite.shape),
      placement_(composite.placement),
      other_(other),
      rounding_(composite_.summary().rounding) {
  const double skew = 8 * (placement_.skew + other.placement.skew) + 0x1p-47;
  slack_ = 0x1p-47 * (norm1(placement_.translation) + norm1(other.placement.translation));
  shrink_ = 1 - skew;
  const std::optional<OwnBox> own = own_box_of(other.shape);
  if (!own) {
    const HalfSpace* half_space = other.shape.half_space();
    const Point origin = placement_.to_local(
        half_space != nullptr ? PlacedHalfSpace(*half_space, other.placement).anchor()
                              : other.placement.translation);
    floor_ = deep_floor(composite_, origin);
    slack_ += skew * (norm1(origin) + rounding_);
    return;
  }
  has_box_ = true;
  center_ = placement_.to_local(other.placement.to_world(own->center));
  half_ = own->half;
  Point reach{};
  for (int i = 0; i < 3; ++i) {
    axes_[i] = placement_.unrotated(other.placement.rotated(own->axes[i]));
    reach = reach + half_[i] * magnitudes(axes_[i]);
  }
  around_box_ = Bounds::around(center_, reach);
  rounding_ += own->rounding;
  slack_ +=
      skew * (norm1(center_) + norm1(own->center) + rounding_) + (skew + own->skew) * norm1(half_);
  shrink_ -= own->skew;
  floor_ = around_box_.min.z - rounding_ - slack_;
}

double PartsAgainst::resolution_at(double distance) const {
  const double lengths = distance + norm1(half_) + rounding_;
  return 0x1p-40 * lengths + 0x1p-45 * (norm1(center_) + norm1(placement_.translation));
}

class PartsAgainst::Search {
 public:
  Search(const PartsAgainst& parts, const double& limit) : parts_(parts), limit_(limit) {
    const Operand& other = parts.other_;
    if (const HalfSpace* half_space = other.shape.half_space()) {
      const PlacedHalfSpace placed(*half_space, other.placement);
      add_plane(placed.normal(), placed.anchor(), 0);
    }
  }

  /// From now on it uses the second and third sieves too.
  void look_closely() {
    // A hull costs about as much to make as one part does to test, for each so many triangles.
    constexpr std::size_t triangles_per_test = 256;
    constexpr std::size_t tests_before_measuring = 16;
    const ShapeView& shape = parts_.other_.shape;
    if (shape.half_space() != nullptr) return;
    if (shape.convex() != nullptr) {
      hull_from_ = 1;
      return;
    }
    if (shape.model() != nullptr)
      hull_from_ = shape.model()->mesh.triangles.size() / triangles_per_test;
    measure_from_ = parts_.has_box_ ? tests_before_measuring : 0;
  }

  bool run(FunctionRef<bool(const BranchBox&)> visit) {
    return search_parts(
        parts_.composite_, parts_.floor_, limit_,
        [this](const BranchBox& box) { return rank(box); },
        [this](const BranchBox& box) { return is_wanted(box); }, visit);
  }

  BoxRank rank(const BranchBox& box) const {
    const PartsAgainst& p = parts_;
    BoxRank found{0, 0};
    if (p.has_box_) {
      const double reach = limit_ + p.rounding_ + p.slack_;
      const double along_own = squared(
          positive_part(greater(box.low - p.around_box_.max, p.around_box_.min - box.high)));
      if (p.shrink_ * p.shrink_ * along_own > reach * reach) return {infinity, 0};
      const Point offset = 0.5 * (box.low + box.high) - p.center_;
      const Point half = (0.5 + 0x1p-47) * (box.high - box.low);
      Point gaps;
      for (int i = 0; i < 3; ++i)
        gaps[i] =
            std::abs(dot(p.axes_[i], offset)) - dot(magnitudes(p.axes_[i]), half) - p.half_[i];
      found.bound = p.shrink_ * std::sqrt(std::max(along_own, squared(positive_part(gaps)))) -
                    (p.rounding_ + p.slack_);
      // Of boxes that all overlap the shape's, that nearest its middle is the likeliest to meet it.
      found.order = norm1(positive_part(magnitudes(offset) - half)) / 4;
    }
    if (plane_count_ > 0) found.bound = std::max(found.bound, height_over_planes(box));
    if (tests_ >= measure_from_ && !box.is_part && found.bound <= limit_)
      found.bound = std::max(found.bound, measured(box));
    found.order += found.bound;
    return found;
  }

 private:
  static constexpr std::size_t never = ~std::size_t{0};

  /// A point x of the composite's frame is at least `normal . x - offset` from the other shape.
  struct Plane {
    Point normal;
    double offset;
  };

  /// The other shape lies behind this plane of the world, but for `error`.
  void add_plane(const Point& normal, const Point& point, double error) {
    const Placement& placement = parts_.placement_;
    const double slack = error + 0x1p-46 * (norm1(point) + norm1(placement.translation) +
                                            norm1(parts_.half_) + parts_.rounding_);
    planes_[plane_count_++ % planes_.size()] = {
        placement.unrotated(normal),
        dot(normal, point - placement.translation) + parts_.composite_.summary().rounding + slack};
  }

  double height_over_planes(const BranchBox& box) const {
    double height = -infinity;
    for (std::size_t i = 0; i < std::min(plane_count_, planes_.size()); ++i) {
      const auto& [normal, offset] = planes_[i];
      const Point terms = lesser(product(normal, box.low), product(normal, box.high));
      height = std::max(height, (terms.x + terms.y + terms.z) - 0x1p-47 * norm1(terms) - offset);
    }
    return height;
  }

  double accuracy_for(const BranchBox& box) const {
    return distance_accuracy *
               (norm1(box.high - box.low) + norm1(parts_.half_) + parts_.rounding_) +
           parts_.slack_;
  }

  double measured(const BranchBox& box) const {
    const double accuracy = accuracy_for(box);
    const Operand solid(solid_of(box, parts_.composite_), parts_.placement_);
    return separation(solid, parts_.other_, {{limit_ + accuracy, 0}}).separation.distance -
           accuracy;
  }

  bool is_wanted(const BranchBox& box) {
    if (plane_count_ > 0 && height_over_planes(box) > limit_) return false;
    if (!box.is_part) return true;
    if (tests_ >= hull_from_ && is_beyond_hull(box)) return false;
    ++tests_;
    return true;
  }

  bool is_beyond_hull(const BranchBox& box) {
    const auto& [shape, placement] = parts_.other_;
    const Convex hull =
        shape.convex() != nullptr ? *shape.convex() : Convex(shape.model()->outline().hull);
    const Operand part = parts_.part(box.branch.index);
    const ConvexSeparation gap = distance(hull, placement, *part.shape.convex(), part.placement);
    if (gap.distance == 0) return false;
    add_plane(gap.normal, support(hull, placement, gap.normal),
              hull.kind == CoreKind::hull ? 2 * hull.hull->slack : 0);
    return gap.distance > limit_ + accuracy_for(box);
  }

  const PartsAgainst& parts_;
  const double& limit_;
  std::array<Plane, 4> planes_;  // The newest.
  std::size_t plane_count_ = 0;
  std::size_t tests_ = 0;  // The parts that got through.
  std::size_t hull_from_ = never, measure_from_ = never;
};

bool PartsAgainst::any_within(const double& limit, Composite::PartVisit visit) const {
  Search search(*this, limit);
  if (composite_.summary().is_sampled) search.look_closely();
  return search.run([&](const BranchBox& box) { return visit(box.branch.index); });
}

std::optional<Bounds> PartsAgainst::region_within(double limit) const {
  const double reach = (limit + rounding_ + slack_) / shrink_;
  const Bounds near = has_box_ ? around_box_.grown(reach) : Bounds::all_space();
  const auto near_part_of = [&](const BranchBox& box) {
    return Bounds{greater(box.low, near.min), lesser(box.high, near.max)};
  };
  const Search search(*this, limit);
  Bounds region;
  search_parts(
      composite_, floor_, limit, [&](const BranchBox& box) { return search.rank(box); },
      [&](const BranchBox& box) { return !region.holds(near_part_of(box)); },
      [&](const BranchBox& box) {
        region.merge(near_part_of(box));
        return false;
      });
  return region.min.x < beyond_space ? std::optional(region) : std::nullopt;
}

void for_each_member(const Operand& composite, const Operand& other,
                     FunctionRef<void(const Operand&)> visit) {
  if (!is_sampled(composite.shape)) return for_each_leaf(composite, visit);
  const PartsAgainst parts({*composite.shape.composite(), composite.placement}, other);
  const Grid* grid = grid_of(composite.shape);
  if (grid == nullptr) {
    parts.any_within(0, [&](std::uint32_t index) {
      visit(parts.part(index));
      return false;
    });
    return;
  }
  const std::optional<Bounds> region = parts.region_within(0);
  if (!region) return;
  // No point of the other shape is deeper in the grid than the way out is long, so the excerpt's
  // own sides are never the nearest.
  const double depth = -signed_separation(composite, other).separation.distance;
  const double margin = grid->cell_size() + (depth < infinity ? std::max(depth, 0.0) : 0);
  const auto excerpt = grid->excerpt(region->grown(margin), Grid::largest_excerpt);
  if (!excerpt) {
    throw Error(ErrorCode::limit_exceeded, "a shape overlaps more than " +
                                               std::to_string(Grid::largest_excerpt) +
                                               " triangles of a grid");
  }
  visit({ShapeRef(excerpt->model), composite.placement});
}

}  // namespace graze::detail
