#include "geometry/polygon/triangulate.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>

#include "geometry/polygon/corner_tree.hpp"
#include "geometry/polygon/polygon_view.hpp"

namespace graze::detail {
namespace {

std::vector<Point> points_of(const PolygonView& view) {
  std::vector<Point> points(view.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = view[i];
  return points;
}

/// Cuts off one corner at a time, always the most harmless, and so ends after n - 2 cuts whatever
/// the polygon. Among ears the shortest cut goes first, which avoids slivers and long searches.
class EarClipper {
 public:
  explicit EarClipper(const PolygonView& view)
      : view_(view),
        points_(points_of(view)),
        tree_(points_),
        left_(view.size()),
        spare_steps_(4 * left_ + 100'000) {
    const auto count = static_cast<std::uint32_t>(left_);
    for (std::uint32_t i = 0; i < count; ++i) {
      links_.push_back({(i + count - 1) % count, (i + 1) % count});
    }
    propose_all(0);
  }

  /// The next triangle, as positions in the polygon.
  IndexTriangle clip() {
    const std::uint32_t corner = choose();
    const Link link = links_[corner];
    ++links_[corner].version;
    links_[link.before].after = link.after;
    links_[link.after].before = link.before;
    tree_.remove(corner);
    --left_;
    propose(link.before);
    propose(link.after);
    return {link.before, corner, link.after};
  }

 private:
  /// Kinds of corner, in the order in which they are cut off.
  enum class Kind {
    fold,      // A repeated corner or the tip of a spike: no area.
    ear,       // Convex, and not yet found to meet another corner.
    touching,  // Convex, and meets another corner. Cut if no edge enters it, but late, as it
               // may be a bend in a bridge with nothing on either side.
    blocked,   // Cut only where the polygon crosses itself or has no area; the smallest first.
  };

  struct Link {
    std::uint32_t before;
    std::uint32_t after;
    std::uint32_t version = 0;  // Outdates the corner's queued candidate.
  };

  struct Candidate {
    Kind kind;
    double cost;
    std::uint32_t corner;
    std::uint32_t version;

    bool operator>(const Candidate& other) const {
      return std::tie(kind, cost, corner) > std::tie(other.kind, other.cost, other.corner);
    }
  };

  Triangle ear_at(std::uint32_t corner) const {
    return {points_[links_[corner].before], points_[corner], points_[links_[corner].after]};
  }

  void enqueue(std::uint32_t corner, Kind kind) {
    const auto [a, b, c] = ear_at(corner);
    const Point cut = view_.offset(a, c);
    const Point side = view_.offset(a, b);
    const double cost = kind == Kind::blocked ? std::abs(side[0] * cut[1] - side[1] * cut[0])
                                              : cut[0] * cut[0] + cut[1] * cut[1];
    queue_.push({kind, cost, corner, ++links_[corner].version});
  }

  void propose(std::uint32_t corner) {
    const auto [a, b, c] = ear_at(corner);
    const int bend = turn(a, b, c);
    const bool runs_straight_on = (a < b && b < c) || (c < b && b < a);
    if (bend == 0 && !runs_straight_on) {
      enqueue(corner, Kind::fold);
    } else {
      enqueue(corner, bend > 0 ? Kind::ear : Kind::blocked);
    }
  }

  void propose_all(std::uint32_t corner) {
    for (std::size_t i = 0; i < left_; ++i, corner = links_[corner].after) propose(corner);
  }

  std::uint32_t choose() {
    bool has_retried = false;
    while (true) {
      const auto [kind, cost, corner, version] = queue_.top();
      queue_.pop();
      if (version != links_[corner].version) continue;
      if (left_ == 3) return corner;
      if (kind == Kind::ear && any_corner_in_ear(corner, [](auto&&...) { return true; })) {
        enqueue(corner, Kind::touching);
      } else if (kind == Kind::touching && is_entered(corner)) {
        enqueue(corner, Kind::blocked);
      } else if (kind == Kind::blocked && cost > 0 && !has_retried && afford(left_)) {
        // Where the polygon crosses itself, a cut may have freed an ear elsewhere.
        has_retried = true;
        propose_all(corner);
      } else {
        return corner;
      }
    }
  }

  /// Rations the searches that would make a tangle take quadratic time. A polygon that does not
  /// cross itself has clear ears and folds to cut, and so hardly draws on the ration.
  bool afford(std::size_t steps) {
    if (steps > spare_steps_) return false;
    spare_steps_ -= steps;
    return true;
  }

  /// Whether `test` holds for a corner in the ear or on its border, the diagonal's ends aside. It
  /// gets the corner, and which sides that lies on.
  template <class Test>
  bool any_corner_in_ear(std::uint32_t corner, const Test& test) const {
    const Triangle ear = ear_at(corner);
    return tree_.any_near(ear, [&](std::uint32_t other) {
      const Point& point = points_[other];
      if (other == corner || point == ear[0] || point == ear[2]) return false;
      std::array<bool, 3> is_on_side{};
      for (int i = 0; i < 3; ++i) {
        const int side = turn(ear[i], ear[(i + 1) % 3], point);
        if (side < 0) return false;
        is_on_side[i] = side == 0;
      }
      return test(other, is_on_side);
    });
  }

  /// An edge that enters an ear without crossing its two sides has an end in it or on its border.
  bool is_entered(std::uint32_t corner) {
    const Triangle ear = ear_at(corner);
    return any_corner_in_ear(corner, [&](std::uint32_t other, const auto& is_on_side) {
      return !afford(1) || leads_inside(ear, is_on_side, points_[links_[other].before]) ||
             leads_inside(ear, is_on_side, points_[links_[other].after]);
    });
  }

  /// Whether an edge to `end`, from a point of the ear that is on the given sides, runs inside it.
  static bool leads_inside(const Triangle& ear, const std::array<bool, 3>& is_on_side,
                           const Point& end) {
    for (int i = 0; i < 3; ++i) {
      if (is_on_side[i] && turn(ear[i], ear[(i + 1) % 3], end) <= 0) return false;
    }
    return true;
  }

  const PolygonView& view_;
  std::vector<Point> points_;
  CornerTree tree_;
  std::vector<Link> links_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
  std::size_t left_;
  std::size_t spare_steps_;
};

}  // namespace

void triangulate(std::span<const Point> vertices, std::span<const std::uint32_t> corners,
                 std::span<IndexTriangle> triangles) {
  // A larger fan would be slivers that all meet at one point, the worst case for a tree of boxes.
  constexpr std::size_t largest_fan = 8;
  const PolygonView view(vertices, corners);
  if (corners.size() <= largest_fan && view.always_turns_left()) {
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      triangles[i] = {corners[0], corners[i + 1], corners[i + 2]};
    }
    return;
  }
  EarClipper clipper(view);
  for (IndexTriangle& triangle : triangles) {
    const auto [a, b, c] = clipper.clip();
    triangle = {corners[a], corners[b], corners[c]};
  }
}

}  // namespace graze::detail
