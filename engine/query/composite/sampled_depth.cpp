// The search for a depth cannot take a million parts. So it runs on stand-ins: a few of a cloud's
// balls, or an excerpt of a grid. A stand-in lies within its shape, so its shortest way out is the
// shape's too if it is free. If it is not, the stand-in takes in what blocks it.

#include "query/composite/sampled_depth.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "base/direction.hpp"
#include "query/composite/parts_against.hpp"
#include "query/separation.hpp"
#include "shape/composite/grid.hpp"
#include "shape/composite/part_list.hpp"

namespace graze::detail {
namespace {

// Beyond these, a round would take seconds.
constexpr std::size_t most_chosen_balls = 1024, most_chosen_against_samples = 128;
constexpr std::size_t most_listed_against_samples = 4096;
constexpr int most_stand_in_rounds = 24;

enum class Growth { none, some, too_much };

/// What stands in for one sampled composite.
class Sample {
 public:
  explicit Sample(const Operand& whole) : whole_(whole) {}

  /// Takes in some of what meets `other`. Of a grid it takes `margin` more on all sides.
  Growth grow(const Operand& other, double margin) {
    const PartsAgainst parts({*whole_.shape.composite(), whole_.placement}, other);
    const Grid* grid = grid_of(whole_.shape);
    return grid != nullptr ? grow_excerpt(*grid, parts, margin) : choose_more(parts, other);
  }

  void append_to(std::vector<Operand>& members) const {
    if (excerpt_) members.emplace_back(ShapeRef(excerpt_->model), whole_.placement);
    for (const std::uint32_t index : chosen_)
      members.push_back(whole_.shape.composite()->part(index, whole_.placement));
  }

 private:
  Growth grow_excerpt(const Grid& grid, const PartsAgainst& parts, double margin) {
    const std::optional<Bounds> near = parts.region_within(0);
    if (!near || region_.holds(*near)) return Growth::none;
    met_.merge(*near);
    region_.merge(met_.grown(margin + grid.cell_size()));
    excerpt_ =
        grid.excerpt(region_, excerpt_ ? Grid::largest_grown_excerpt : Grid::largest_excerpt);
    return excerpt_ ? Growth::some : Growth::too_much;
  }

  /// The search finds them in the order of the tree, so an even choice is spread out.
  Growth choose_more(const PartsAgainst& parts, const Operand& other) {
    const bool is_costly = holds_sampled(other.shape);
    std::vector<std::uint32_t> meeting;
    parts.any_within(0, [&](std::uint32_t index) {
      if (!std::ranges::binary_search(chosen_, index) && shapes_meet(parts.part(index), other))
        meeting.push_back(index);
      return is_costly && meeting.size() >= most_listed_against_samples;
    });
    if (meeting.empty()) return Growth::none;
    if (chosen_.size() >= (is_costly ? most_chosen_against_samples : most_chosen_balls))
      return Growth::too_much;
    const std::size_t count = std::min(meeting.size(), 32 + chosen_.size() / 2);
    for (std::size_t i = 0; i < count; ++i) chosen_.push_back(meeting[i * meeting.size() / count]);
    std::ranges::sort(chosen_);
    return Growth::some;
  }

  Operand whole_;
  std::vector<std::uint32_t> chosen_;  // Of a cloud.
  Bounds met_, region_;                // Of a grid.
  std::shared_ptr<const Excerpt> excerpt_;
};

/// A shape with a sample in the place of each sampled composite.
class StandIn {
 public:
  explicit StandIn(const Operand& whole) {
    if (!holds_sampled(whole.shape)) {
      plain_.push_back(whole);
      return;
    }
    for_each_leaf(whole, [&](const Operand& leaf) {
      if (is_sampled(leaf.shape)) samples_.emplace_back(leaf);
      if (!is_sampled(leaf.shape)) plain_.push_back(leaf);
    });
  }

  Growth grow(const Operand& other, double margin) {
    Growth growth = Growth::none;
    for (Sample& sample : samples_) growth = std::max(growth, sample.grow(other, margin));
    return growth;
  }

  /// It lasts until the next call. Each bare point in it becomes a ball of `point_radius`.
  std::optional<Operand> operand(double point_radius) {
    std::vector<Operand> members = plain_;
    for (const Sample& sample : samples_) sample.append_to(members);
    for (Operand& member : members) {
      if (!is_bare_point(member.shape)) continue;
      Convex ball = *member.shape.convex();
      ball.rounding = point_radius;
      member.shape = ball;
    }
    if (members.size() <= 1) return members.empty() ? std::nullopt : std::optional(members[0]);
    const Composite& list = list_.emplace(std::move(members));
    return Operand(ShapeView(list), identity_placement);
  }

 private:
  std::vector<Operand> plain_;
  std::vector<Sample> samples_;
  std::optional<PartList> list_;
};

/// The bounds of a shape, or of its top if it has no bottom.
std::optional<Bounds> finite_bounds(const ShapeView& shape) {
  const Composite* composite = shape.composite();
  return composite != nullptr && composite->summary().top ? composite->summary().top
                                                          : local_bounds(shape);
}

/// Whether `a` has no bottom, and goes down into the half-space `b`.
bool sinks_for_ever(const Operand& a, const Operand& b) {
  return b.shape.half_space() != nullptr && grid_of(a.shape) != nullptr && !local_bounds(a.shape) &&
         a.placement.unrotated(PlacedHalfSpace(*b.shape.half_space(), b.placement).normal()).z >
             16 * epsilon;
}

class SampledDepth {
 public:
  SampledDepth(const Operand& a, const Operand& b) : a_(a), b_(b) {
    for (const Operand* side : {&a, &b}) {
      for_each_leaf(*side, [&](const Operand& leaf) {
        const std::optional<Bounds> bounds = finite_bounds(leaf.shape);
        if (bounds && bounds->girth() > 0) size_ = std::min(size_, length(bounds->size()));
        span_ += (bounds ? bounds->reach() : 0) +
                 norm1(leaf.placement.translation - a.placement.translation);
      });
    }
    if (size_ == infinity) size_ = span_;
    overshoot_ = 0x1p-31 * size_ + 0x1p-46 * (span_ + norm1(a.placement.translation)) + 0x1p-480;
  }

  std::optional<Nearest> find(double longest, PlainDepth plain_depth) const {
    if (sinks_for_ever(a_, b_) || sinks_for_ever(b_, a_)) return std::nullopt;
    const bool has_half_space =
        a_.shape.half_space() != nullptr || b_.shape.half_space() != nullptr;
    if (!local_bounds(a_.shape) && !local_bounds(b_.shape) && !has_half_space)
      return slide_out({0, 0, 1}, longest);

    const bool has_bare_point =
        any_leaf(a_.shape, &is_bare_point) || any_leaf(b_.shape, &is_bare_point);
    StandIn for_a(a_), for_b(b_);
    Point blocked{}, normal{0, 0, 1};
    double depth = 0;
    for (int round = 0; round < most_stand_in_rounds; ++round) {
      const Growth growth =
          std::max(for_a.grow(moved(b_, blocked), depth), for_b.grow(moved(a_, -blocked), depth));
      if (growth == Growth::too_much) break;
      // Only the stand-ins themselves touch there, as in an exact fit.
      if (growth == Growth::none && round > 0) return result(normal, depth);
      const std::optional<Operand> a = for_a.operand(0), b = for_b.operand(0);
      if (!a || !b || !shapes_meet(*a, *b)) break;
      std::optional<Nearest> found = plain_depth(*a, *b);
      if (!found || found->separation.distance == -infinity) return std::nullopt;
      // The search slides along the triangles that a shape crosses, and a bare point crosses none.
      if (has_bare_point && found->separation.distance < -256 * overshoot_) {
        const auto of_balls = plain_depth(*for_a.operand(overshoot_), *for_b.operand(overshoot_));
        if (of_balls && of_balls->separation.distance > found->separation.distance)
          found = of_balls;
      }
      normal = found->separation.normal;
      depth = 0 - found->separation.distance;
      blocked = (depth + overshoot_) * normal;
      if (is_free(blocked)) blocked = (depth + 256 * overshoot_) * normal;
      if (is_free(blocked)) return result(normal, depth);
    }
    return slide_out(normal, longest);
  }

 private:
  static Operand moved(const Operand& shape, const Point& move) {
    return {shape.shape, shifted(shape.placement, move)};
  }

  bool is_free(const Point& move) const { return !shapes_meet(a_, moved(b_, move)); }

  Nearest result(const Point& normal, double depth) const {
    Nearest found = separation(a_, moved(b_, (depth + overshoot_) * normal), {});
    const Point on_a = found.separation.point_a;
    found.separation = {0 - depth, on_a, on_a - depth * normal, normal};
    return found;
  }

  /// Where stand-ins grow too large: the shortest of some straight ways out, by bisection.
  std::optional<Nearest> slide_out(const Point& guess, double longest) const {
    std::vector<Point> directions;
    for (const Operand* side : {&a_, &b_}) {
      for (int i = 2; i >= 0; --i) {
        const Point axis = unit_or_x(side->placement.rotated(identity_placement.rotation[i]));
        directions.insert(directions.end(), {axis, -axis});
      }
    }
    directions.push_back(guess);
    Slide best{{}, 0, std::min(longest, 4 * span_ + overshoot_)};
    for (const Point& direction : directions) {
      Slide slide{direction, 0, std::min(0x1p-10 * size_ + overshoot_, best.free)};
      for (; slide.blocked < best.free && !is_free(slide.free * direction);
           slide.free = std::min(2 * slide.free, best.free))
        slide.blocked = slide.free;
      if (slide.blocked < best.free) best = narrowed(slide, slide.free / 64 + overshoot_);
    }
    if (best.direction == Point{}) return std::nullopt;
    best = tilted(narrowed(best, overshoot_));
    return result(best.direction, narrowed(best, overshoot_).free);
  }

  /// Two lengths along a direction.
  struct Slide {
    Point direction;
    double blocked, free;
  };

  /// Tilts a way out by ever smaller angles, for as long as that shortens it.
  Slide tilted(Slide best) const {
    constexpr int most_tilts = 16;
    double angle = 0.5;
    for (int round = 0; round < most_tilts && angle > 0x1p-6; ++round) {
      const auto [u, v] = tangents(best.direction);
      const double shorter = (1 - angle / 16) * best.free;
      const std::array sides{u, v, -u, -v};
      const auto way_to = [&](const Point& side) {
        return unit_or_x(best.direction + angle * side);
      };
      const auto* side = std::ranges::find_if(
          sides, [&](const Point& each) { return is_free(shorter * way_to(each)); });
      if (side == sides.end()) {
        angle /= 2;
      } else {
        best = narrowed({way_to(*side), 0, shorter}, shorter / 128 + overshoot_);
      }
    }
    return best;
  }

  Slide narrowed(Slide slide, double width) const {
    while (slide.free - slide.blocked > width) {
      const double middle = (slide.blocked + slide.free) / 2;
      (is_free(middle * slide.direction) ? slide.free : slide.blocked) = middle;
    }
    return slide;
  }

  const Operand& a_;
  const Operand& b_;
  double size_ = infinity;  // Of the least shape in either that has one.
  double span_ = 0;         // No two of their points are further apart, but for endless parts.
  double overshoot_;        // Beyond a depth by this much, shapes are apart whatever the rounding.
};

}  // namespace

std::optional<Nearest> sampled_depth(const Operand& a, const Operand& b, double longest,
                                     PlainDepth plain_depth) {
  return SampledDepth(a, b).find(longest, plain_depth);
}

}  // namespace graze::detail
