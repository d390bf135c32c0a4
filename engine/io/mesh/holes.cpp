#include "io/mesh/holes.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "geometry/polygon/polygon_view.hpp"
#include "io/faults.hpp"

// Holes are joined from right to left, each by its rightmost corner, with a bridge that leads to
// the right. No hole that is still to be joined can lie in the way of such a bridge.

namespace graze::detail {
namespace {

/// Makes a hole run clockwise, from its rightmost corner.
void orient_hole(const PolygonView& view, std::vector<std::uint32_t>& hole) {
  const auto arm = [&](std::size_t i) {
    return view.offset(view.projected(hole[0]), view.projected(hole[i]));
  };
  double twice_area = 0;
  for (std::size_t i = 2; i < hole.size(); ++i) twice_area += cross(arm(i - 1), arm(i))[2];
  if (twice_area > 0) std::ranges::reverse(hole);
  const auto place = [&](std::uint32_t vertex) { return view.projected(vertex); };
  std::rotate(hole.begin(), std::ranges::max_element(hole, {}, place), hole.end());
}

/// Whether the edge from `a` to `b` crosses a bridge, or starts within it. `from` is not to the
/// right of `to`.
bool blocks_bridge(const Point& a, const Point& b, const Point& from, const Point& to) {
  if (std::max(a[0], b[0]) < from[0] || std::min(a[0], b[0]) > to[0]) return false;
  const int side = turn(from, to, a);
  if (side == 0) return from < a && a < to;
  return side * turn(from, to, b) < 0 && turn(a, b, from) * turn(a, b, to) < 0;
}

class HoleBridger {
 public:
  HoleBridger(const PolygonView& view, std::vector<std::uint32_t> outline)
      : view_(view), ring_(std::move(outline)) {}

  void join(std::vector<std::uint32_t> hole) {
    const std::size_t end = bridge_end(hole);
    hole.insert(hole.end(), {hole.front(), ring_[end]});
    ring_.insert(ring_.begin() + end + 1, hole.begin(), hole.end());
  }

  std::vector<std::uint32_t> ring() && { return std::move(ring_); }

 private:
  Point corner(std::size_t i) const { return view_.projected(ring_[i % ring_.size()]); }

  /// The first corner from `i`, in steps of `step`, that is at another place.
  Point neighbour(std::size_t i, std::size_t step) const {
    for (std::size_t k = 1; k < ring_.size(); ++k) {
      if (corner(i + k * step) != corner(i)) return corner(i + k * step);
    }
    return corner(i);
  }

  /// The nearest corner of the ring that a bridge from the hole's first corner can reach.
  std::size_t bridge_end(const std::vector<std::uint32_t>& hole) {
    const Point from = view_.projected(hole.front());
    std::vector<std::pair<double, std::size_t>> candidates;
    for (std::size_t i = 0; i < ring_.size(); ++i) {
      const Point span = view_.offset(from, corner(i));
      if (corner(i) >= from) candidates.emplace_back(squared(span), i);
    }
    std::ranges::make_heap(candidates, std::greater());
    for (; !candidates.empty(); candidates.pop_back()) {
      std::ranges::pop_heap(candidates, std::greater());
      const std::size_t end = candidates.back().second;
      if (corner(end) == corner(end + 1)) continue;
      // Where a hole touches the ring the bridge has no length, so the hole's edge shows its side.
      const Point towards = corner(end) == from ? view_.projected(hole[1]) : from;
      if (opens_towards(end, towards) && is_clear(from, corner(end))) return end;
    }
    refuse("a hole is not inside its polygon");
  }

  /// Whether `point` is within the ring's inner angle at corner `i`. This tells apart the two
  /// corners at the end of an earlier bridge, which are at the same place.
  bool opens_towards(std::size_t i, const Point& point) const {
    const Point before = neighbour(i, ring_.size() - 1), at = corner(i), after = neighbour(i, 1);
    const bool is_left_of_first = turn(before, at, point) >= 0;
    const bool is_left_of_second = turn(at, after, point) >= 0;
    return turn(before, at, after) >= 0 ? is_left_of_first && is_left_of_second
                                        : is_left_of_first || is_left_of_second;
  }

  bool is_clear(const Point& from, const Point& to) {
    if (ring_.size() > steps_left_) {
      refuse("a polygon has too many holes: export triangles", ErrorCode::limit_exceeded);
    }
    steps_left_ -= ring_.size();
    Point last = view_.projected(ring_.back());
    return std::ranges::none_of(ring_, [&](std::uint32_t vertex) {
      const Point start = std::exchange(last, view_.projected(vertex));
      return blocks_bridge(start, last, from, to);
    });
  }

  const PolygonView& view_;
  std::vector<std::uint32_t> ring_;
  // Each bridge is tested against every edge. This is enough for some 7,000 holes of 16 corners.
  std::size_t steps_left_ = 500'000'000;
};

}  // namespace

std::vector<std::uint32_t> bridge_holes(std::span<const Point> vertices,
                                        const std::vector<std::uint32_t>& outline,
                                        std::vector<std::vector<std::uint32_t>> holes) {
  const PolygonView view(vertices, outline);
  std::multimap<Point, std::size_t, std::greater<>> from_the_right;
  for (std::size_t i = 0; i < holes.size(); ++i) {
    orient_hole(view, holes[i]);
    from_the_right.emplace(view.projected(holes[i].front()), i);
  }
  HoleBridger bridger(view, outline);
  for (const auto& [start, i] : from_the_right) bridger.join(std::move(holes[i]));
  return std::move(bridger).ring();
}

}  // namespace graze::detail
