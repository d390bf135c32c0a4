#include "convex/face.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/direction.hpp"
#include "convex/hull/hull.hpp"
#include "convex/vector.hpp"

namespace graze::detail {
namespace {

constexpr std::uint32_t disc_corners = 16;
// Lines that part by less than this share of their length run along each other.
constexpr double rod_slope = 0.005;

/// The corners of a regular polygon on the unit circle, by exact steps, for the same bits anywhere.
Point on_circle(std::uint32_t corner) {
  constexpr std::array<double, 5> cosines{1, 0.92387953251128674, std::numbers::sqrt2 / 2,
                                          0.38268343236508977, 0};
  Point point{cosines[corner % 4], cosines[4 - corner % 4], 0};
  for (std::uint32_t i = 0; i < corner / 4; ++i) point = {-point[1], point[0], 0};
  return point;
}

/// Builds a face in the shape's own frame.
class LocalFace {
 public:
  LocalFace(const Convex& shape, const Point& direction, Face& face)
      : shape_(shape), direction_(direction), face_(face) {
    face.corners.clear();
    face.normal = direction;
  }

  void point() { add(shape_.core().support(direction_), 0); }

  void segment(const Point& from, const Point& to) {
    add(from, 2 * disc_corners);
    if (to == from) return;
    add(to, 2 * disc_corners + 1);
    const Point along = normalised(to - from);
    const Point across = direction_ - dot(direction_, along) * along;
    if (length(across) > 0.5) face_.normal = normalised(across);
  }

  void box() {
    const int axis = greatest_axis(magnitudes(direction_));
    face_.normal = {};
    face_.normal[axis] = std::copysign(1.0, direction_[axis]);
    for (const std::uint32_t round : {0U, 1U, 3U, 2U}) {
      const std::uint32_t signs = (direction_[axis] > 0 ? 1U : 0U) << axis |
                                  (round & 1) << (axis + 1) % 3 | (round >> 1) << (axis + 2) % 3;
      Point corner = shape_.half_size;
      for (int i = 0; i < 3; ++i) corner[i] *= (signs >> i & 1) != 0 ? 1 : -1;
      add(corner, signs);
    }
  }

  void hull() {
    const HullData& hull = *shape_.hull;
    const std::uint32_t top = hull.table.farthest(direction_);
    const auto* polygon = hull.faces().facing(top, direction_);
    if (polygon == nullptr) return segment(hull.points[0], hull.points[hull.corner_count - 1]);
    // The face that looks most this way need not have a level edge that ends at the top. Leaning
    // away from that face finds the edge's other end.
    const Point lean = direction_ - polygon->normal;
    const std::uint32_t end =
        norm1(lean) > rod_slope ? hull.table.farthest(direction_ + rod_slope * lean) : top;
    if (end != top && std::ranges::count(polygon->corners, end) == 0) {
      add(hull.points[top], top);
      return add(hull.points[end], end);
    }
    face_.normal = polygon->normal;
    for (const std::uint32_t corner : polygon->corners) add(hull.points[corner], corner);
  }

  void cylinder() {
    const Point& half = shape_.half_size;
    if (direction_[2] * direction_[2] > 0.5) return disc(std::copysign(1.0, direction_[2]));
    const Point rim = half[0] * radial();
    segment(rim - Point{0, 0, half[2]}, rim + Point{0, 0, half[2]});
  }

  void cone() {
    const Point& half = shape_.half_size;
    const Point slant = normalised(2 * half[2] * radial() + Point{0, 0, half[0]});
    if (-direction_[2] > dot(direction_, slant)) return disc(-1);
    segment(half[0] * radial() - Point{0, 0, half[2]}, {0, 0, half[2]});
  }

  /// Directions that lean a little to each side find the corners of a flat face, if there is one.
  void probed() {
    constexpr double lean = 0.02;
    const auto axes = tangents(direction_);
    const double size = shape_.size();
    Point area{};
    for (std::uint32_t i = 0; i < disc_corners; ++i) {
      const Point side = lean * on_circle(i);
      const Point found = shape_.support(direction_ + (side[0] * axes[0] + side[1] * axes[1]));
      const auto is_near = [&](const Face::Corner& corner) {
        return length(corner.point - found) < 2 * lean * size;
      };
      if (std::ranges::any_of(face_.corners, is_near)) continue;
      if (i > 0) {
        const Point& first = face_.corners.front().point;
        area = area + cross(face_.corners.back().point - first, found - first);
      }
      add(found, i);
    }
    if (face_.corners.size() > 2 && dot(area, direction_) > 0) face_.normal = normalised(area);
    if (face_.corners.size() == 1) face_.corners[0].point = shape_.support(direction_);
  }

 private:
  void add(const Point& point, std::uint32_t name) { face_.corners.push_back({point, name}); }

  Point radial() const { return normalised({direction_[0], direction_[1], 0}); }

  void disc(double side) {
    face_.normal = {0, 0, side};
    for (std::uint32_t i = 0; i < disc_corners; ++i) {
      add(shape_.half_size[0] * on_circle(i) + shape_.half_size[2] * face_.normal,
          side > 0 ? disc_corners + i : i);
    }
  }

  const Convex& shape_;
  Point direction_;
  Face& face_;
};

/// A face as it is seen along a direction.
class SeenFace {
 public:
  SeenFace(const Face& face, const Point& direction, double slack)
      : face_(face), direction_(direction), slack_(slack) {
    Point area{};
    for (std::size_t i = 2; i < face.corners.size(); ++i)
      area = area + cross(point(i - 1) - point(0), point(i) - point(0));
    // Seen nearly edge on, a face's height is too uncertain to use.
    const bool is_open = std::abs(dot(face.normal, direction)) > 0.1 && dot(area, direction) != 0;
    turn_ = is_open ? std::copysign(1.0, dot(area, direction)) : 0;
  }

  std::size_t size() const { return face_.corners.size(); }
  std::size_t edge_count() const { return size() > 2 ? size() : size() - 1; }
  const Point& point(std::size_t i) const { return face_.corners[i].point; }
  Point edge(std::size_t i) const { return point(after(i)) - point(i); }
  std::uint64_t corner_name(std::size_t i) const { return face_.corners[i].name; }
  std::uint64_t edge_name(std::size_t i) const {
    const auto [low, high] = std::minmax({corner_name(i), corner_name(after(i))});
    return (high + 1) << 32 | low;
  }

  /// The point of the face that lies over `other`, if any does.
  bool find_over(const Point& other, Point& found) const {
    if (turn_ == 0) return false;
    for (std::size_t i = 0; i < size(); ++i) {
      const Point inward = turn_ * cross(direction_, edge(i));
      if (dot(inward, other - point(i)) < -slack_ * norm1(inward)) return false;
    }
    found =
        other + (dot(face_.normal, point(0) - other) / dot(face_.normal, direction_)) * direction_;
    return true;
  }

  /// The point of an edge that `other` lies over, or nearly so.
  bool find_on_edge(std::size_t i, const Point& other, Point& found) const {
    const Point along = flattened(edge(i));
    const Point offset = flattened(other - point(i));
    const double reach = length(along);
    if (reach <= slack_) return false;
    const double way = dot(offset, along) / reach;
    if (way < -slack_ || way > reach + slack_) return false;
    found = point(i) + (way / reach) * edge(i);
    return length(flattened(other - found)) <= slack_ + rod_slope * reach;
  }

  /// Whether an edge runs along a segment, which at the point `on_segment` would rest on it. It
  /// does not if it lies over the face there, and the face is level.
  bool rests_on_edge(std::size_t i, const SeenFace& segment, const Point& on_segment) const {
    if (size() == 2) return true;
    const Point u = flattened(edge(i));
    const Point v = flattened(segment.edge(0));
    const Point inward = normalised(turn_ * cross(direction_, u));
    return length(cross(u, v)) <= rod_slope * length(u) * length(v) &&
           (dot(inward, on_segment - point(i)) <= slack_ ||
            length(flattened(face_.normal)) > rod_slope);
  }

  std::size_t after(std::size_t i) const { return i + 1 == size() ? 0 : i + 1; }

 private:
  Point flattened(const Point& v) const { return v - dot(v, direction_) * direction_; }

  const Face& face_;
  Point direction_;
  double slack_;
  double turn_;  // 1 if it is seen anticlockwise, -1 if clockwise, 0 if it shows no area.
};

/// A rod that lies almost along an edge must rest on both ends of the stretch that they share, and
/// not balance on one point. Where that is an end of the edge, rounding decides whether they cross.
void add_rod_ends(const SeenFace& face, const SeenFace& rod, bool is_rod_first,
                  std::vector<FaceMeeting>& meetings) {
  const auto add = [&](const Point& on_face, const Point& on_rod, std::uint64_t of_face,
                       std::uint64_t of_rod) {
    meetings.push_back(is_rod_first ? FaceMeeting{on_rod, on_face, of_rod, of_face}
                                    : FaceMeeting{on_face, on_rod, of_face, of_rod});
  };
  Point found;
  for (std::size_t i = 0; i < face.edge_count(); ++i) {
    for (const std::size_t end : {i, face.after(i)}) {
      if (rod.find_on_edge(0, face.point(end), found) && face.rests_on_edge(i, rod, found))
        add(face.point(end), found, face.corner_name(end), whole_face);
    }
    for (std::size_t end = 0; end < 2; ++end) {
      if (face.find_on_edge(i, rod.point(end), found) && face.rests_on_edge(i, rod, rod.point(end)))
        add(found, rod.point(end), whole_face, rod.corner_name(end));
    }
  }
}

}  // namespace

void find_face(const Convex& shape, const Placement& placement, const Point& direction,
               Face& face) {
  LocalFace local(shape, placement.unrotated(direction), face);
  switch (shape.kind) {
    case CoreKind::segment:
      local.segment(shape.corners[0], shape.corners[1]);
      break;
    case CoreKind::box:
      local.box();
      break;
    case CoreKind::hull:
      local.hull();
      break;
    case CoreKind::cylinder:
      local.cylinder();
      break;
    case CoreKind::cone:
      local.cone();
      break;
    case CoreKind::custom:
      local.probed();
      break;
    default:
      local.point();
  }
  for (Face::Corner& corner : face.corners)
    corner.point = placement.to_world(corner.point) + shape.rounding * direction;
  face.normal = normalised(placement.rotated(face.normal));
}

void overlay(const Face& a, const Face& b, const Point& direction, double slack,
             std::vector<FaceMeeting>& meetings) {
  meetings.clear();
  const SeenFace seen_a(a, direction, slack);
  const SeenFace seen_b(b, direction, slack);
  if (seen_b.size() == 2) {
    add_rod_ends(seen_a, seen_b, false, meetings);
  } else if (seen_a.size() == 2) {
    add_rod_ends(seen_b, seen_a, true, meetings);
  }
  Point found;
  for (std::size_t i = 0; i < seen_a.size() && seen_b.size() > 2; ++i) {
    if (seen_b.find_over(seen_a.point(i), found))
      meetings.push_back({seen_a.point(i), found, seen_a.corner_name(i), whole_face});
  }
  for (std::size_t j = 0; j < seen_b.size() && seen_a.size() > 2; ++j) {
    if (seen_a.find_over(seen_b.point(j), found))
      meetings.push_back({found, seen_b.point(j), whole_face, seen_b.corner_name(j)});
  }
  for (std::size_t i = 0; i < seen_a.edge_count(); ++i) {
    const Point u = seen_a.edge(i);
    const Point across_u = cross(direction, u);
    for (std::size_t j = 0; j < seen_b.edge_count(); ++j) {
      const Point v = seen_b.edge(j);
      const double turn = dot(across_u, v);
      if (std::abs(turn) <= 1e-9 * norm1(u) * norm1(v)) continue;
      const Point between = seen_b.point(j) - seen_a.point(i);
      const double s = dot(cross(direction, between), v) / turn;
      const double t = -dot(across_u, between) / turn;
      if (s < 0 || s > 1 || t < 0 || t > 1) continue;
      meetings.push_back({seen_a.point(i) + s * u, seen_b.point(j) + t * v, seen_a.edge_name(i),
                          seen_b.edge_name(j)});
    }
  }
}

}  // namespace graze::detail
