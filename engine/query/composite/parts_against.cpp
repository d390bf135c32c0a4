// Three sieves keep a search from visiting the parts of a sampled composite one by one.
// - Every box is tested against a turned box around the other shape.
// - A part that misses the other shape's hull leaves a plane, which rules out its neighbours.
// - If many parts get through all the same, as into the hollow of a mesh, whole boxes are measured
//   against the shape itself.

#include "query/composite/parts_against.hpp"

#include <algorithm>
#include <utility>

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

/// Exact. A compiler would make a branch of each comparison with 0.
Point positive_part(const Point& gaps) { return 0.5 * (gaps + magnitudes(gaps)); }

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

Bounds PartsAgainst::reach_at(double limit) const {
  return has_box_ ? around_box_.grown(std::min(limit + rounding_ + slack_, edge_of_space) / shrink_)
                  : Bounds::all_space();
}

BranchBoxes PartsAgainst::first_boxes(double limit) const {
  BranchBoxes boxes;
  composite_.open_near(reach_at(limit), floor_, boxes);
  return boxes;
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

  /// `is_new(box)` may pass over a box too.
  template <class IsNew, class Visit>
  bool run(const BranchBoxes& boxes, const IsNew& is_new, const Visit& visit) {
    return search_boxes(
        parts_.composite_, boxes, parts_.floor_, limit_,
        [this](const BranchBoxes& all, BoxRanks& ranks) { return rank(all, ranks); },
        [&](const BranchBox& box) { return is_new(box) && is_wanted(box); }, visit);
  }

 private:
  /// Each sieve goes over all that is left before the next, and none branches on its outcome.
  std::size_t rank(const BranchBoxes& boxes, BoxRanks& ranks) const {
    std::size_t count = 0;
    const double reach = parts_.has_box_ ? limit_ + parts_.rounding_ + parts_.slack_ : infinity;
    for (const BranchBox& box : boxes) {
      ranks[count] = {0, 0, &box};
      count += parts_.shrink_ * greatest_coordinate(gaps_along_own_axes(box)) <= reach ? 1 : 0;
    }
    const auto sieve = [&](const auto& keeps) {
      const std::size_t before = std::exchange(count, 0);
      for (std::size_t i = 0; i < before; ++i) {
        BoxRank rated = ranks[i];
        const bool is_kept = keeps(rated);
        ranks[count] = rated;
        count += is_kept ? 1 : 0;
      }
    };
    const auto raise = [this](BoxRank& rated, double bound) {
      const double raised = std::max(rated.bound, bound);
      rated.order += raised - rated.bound;
      rated.bound = raised;
      return raised <= limit_;
    };
    if (parts_.has_box_) sieve([&](BoxRank& rated) { return is_near_box(rated, reach); });
    if (plane_count_ > 0)
      sieve([&](BoxRank& rated) { return raise(rated, height_over_planes(*rated.box)); });
    if (tests_ >= measure_from_)
      sieve(
          [&](BoxRank& rated) { return rated.box->is_part || raise(rated, measured(*rated.box)); });
    return count;
  }

  Point gaps_along_own_axes(const BranchBox& box) const {
    return greater(box.low - parts_.around_box_.max, parts_.around_box_.min - box.high);
  }

  /// Rates a box against that of the other shape.
  [[gnu::always_inline]] bool is_near_box(BoxRank& rated, double reach) const {
    const PartsAgainst& p = parts_;
    const BranchBox& box = *rated.box;
    const Point offset = 0.5 * (box.low + box.high) - p.center_;
    const Point half = (0.5 + 0x1p-47) * (box.high - box.low);
    const Point gaps = magnitudes(times(p.axes_, offset)) - times(axis_sizes_, half) - p.half_;
    // Of boxes that all overlap the shape's, the likeliest to meet it is that nearest its middle,
    // or of endless columns that which reaches deepest into it.
    rated.order = has_columns_ ? greatest_coordinate(gaps)
                               : norm1(positive_part(magnitudes(offset) - half)) / 4;
    double square = squared(positive_part(gaps));
    if (limit_ > 0) {
      square = std::max(square, squared(positive_part(gaps_along_own_axes(box))));
      rated.bound = p.shrink_ * std::sqrt(square) - (p.rounding_ + p.slack_);
      rated.order += rated.bound;
    }
    return p.shrink_ * p.shrink_ * square <= reach * reach;
  }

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
    const double cutoff = limit_ + accuracy_for(box);
    // A yes or no needs only some plane, but a distance needs the best, to rule out all that tie.
    const ConvexSeparation gap = distance(hull, placement, *part.shape.convex(), part.placement,
                                          {limit_ > 0 ? infinity : cutoff, 0});
    if (gap.distance == 0) return false;
    add_plane(gap.normal, support(hull, placement, gap.normal),
              hull.kind == CoreKind::hull ? 2 * hull.hull->slack : 0);
    return gap.distance > cutoff;
  }

  const PartsAgainst& parts_;
  const double& limit_;
  Matrix axis_sizes_{magnitudes(parts_.axes_[0]), magnitudes(parts_.axes_[1]),
                     magnitudes(parts_.axes_[2])};
  bool has_columns_ = parts_.composite_.summary().top.has_value();
  std::array<Plane, 4> planes_;  // The newest.
  std::size_t plane_count_ = 0;
  std::size_t tests_ = 0;  // The parts that got through.
  std::size_t hull_from_ = never, measure_from_ = never;
};

bool PartsAgainst::any_within(const double& limit, Composite::PartVisit visit) const {
  const BranchBoxes boxes = first_boxes(limit);
  if (boxes.count == 0) return false;
  Search search(*this, limit);
  if (composite_.summary().is_sampled) search.look_closely();
  return search.run(
      boxes, [](const BranchBox&) { return true; },
      [&](const BranchBox& box) { return visit(box.branch.index); });
}

std::optional<Bounds> PartsAgainst::region_within(double limit) const {
  const Bounds near = reach_at(limit);
  const auto near_part_of = [&](const BranchBox& box) {
    return Bounds{greater(box.low, near.min), lesser(box.high, near.max)};
  };
  Bounds region;
  Search(*this, limit)
      .run(
          first_boxes(limit),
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
