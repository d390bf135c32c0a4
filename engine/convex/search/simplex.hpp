#pragma once

#include <bit>

#include "convex/search/pair.hpp"

namespace graze::detail::convex {

/// GJK's simplex. Its nearest feature is chosen by signs, never by comparing distances, which stop
/// changing long before the normal is accurate.
class Simplex {
 public:
  int size() const { return size_; }
  const Vertex& operator[](int i) const { return vertices_[i]; }

  /// From the nearest point towards the origin, with any length. A triangle's vertices run
  /// anticlockwise about it. It is stale once there are four vertices.
  const Point& direction() const { return direction_; }

  void start(const Vertex& first) {
    vertices_[0] = first;
    size_ = 1;
    direction_ = -first.w;
  }

  /// Adds a vertex that lies beyond the simplex along `direction()`, and keeps the feature nearest
  /// the origin. That feature holds the new vertex, so only the cone at it is searched. Four
  /// vertices are kept only if they enclose the origin.
  [[gnu::always_inline]] void add(const Vertex& apex) {
    if (size_ == 1) {
      add_to_point(apex);
    } else if (size_ == 2) {
      add_to_segment(apex);
    } else {
      add_to_triangle(apex);
    }
  }

  /// The point of `a` that goes with the point of the simplex nearest the origin.
  Point witness() const;

  /// Whether the simplex holds the ball of this radius about the origin.
  bool encloses(double radius) const;

 private:
  /// An edge from the new vertex.
  struct Spoke {
    Spoke(const Vertex& apex, const Vertex& end)
        : run(end.w - apex.w), moment(cross(apex.w, run)), lead(-dot(apex.w, run)) {}

    Point run;
    Point moment;  // `run` crossed with the way to the origin.
    double lead;   // Positive if the edge starts off towards the origin.
  };

  void keep_edge(const Vertex& apex, int end, const Spoke& spoke) {
    vertices_[0] = vertices_[end];
    vertices_[1] = apex;
    size_ = 2;
    direction_ = cross(spoke.moment, spoke.run);
  }

  [[gnu::always_inline]] void add_to_point(const Vertex& apex) {
    const Spoke spoke(apex, vertices_[0]);
    if (spoke.lead > 0) return keep_edge(apex, 0, spoke);
    start(apex);
  }

  [[gnu::always_inline]] void add_to_segment(const Vertex& apex) {
    const Spoke first(apex, vertices_[0]), second(apex, vertices_[1]);
    const Point normal = stable_cross(first.run, second.run);
    if (std::max(first.lead, second.lead) <= 0) return start(apex);
    const double within_first = dot(normal, first.moment);
    const double within_second = -dot(normal, second.moment);
    if (std::min(within_first, within_second) < 0) {
      if (within_first < 0 && first.lead > 0) return keep_edge(apex, 0, first);
      return second.lead > 0 ? keep_edge(apex, 1, second) : keep_edge(apex, 0, first);
    }
    const double height = -dot(normal, apex.w);
    const int place = int{height < 0};
    vertices_[1 + place] = vertices_[1];
    vertices_[2 - place] = apex;
    size_ = 3;
    direction_ = std::copysign(1.0, height) * normal;
  }

  [[gnu::always_inline]] void add_to_triangle(const Vertex& apex) {
    const std::array<Spoke, 3> spokes{
        {{apex, vertices_[0]}, {apex, vertices_[1]}, {apex, vertices_[2]}}};
    // Bit `i` is for spoke `i`, or for the face between it and the next.
    unsigned leads = 0, above = 0, before_face = 0, after_face = 0;
    std::array<Point, 3> normals;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const Spoke& next = spokes[(i + 1) % 3];
      normals[i] = stable_cross(spokes[i].run, next.run);
      leads |= unsigned{spokes[i].lead > 0} << i;
      above |= unsigned{dot(normals[i], apex.w) < 0} << i;
      before_face |= unsigned{dot(normals[i], spokes[i].moment) < 0} << i;
      after_face |= unsigned{dot(normals[i], next.moment) > 0} << i;
    }
    if (leads == 0) return start(apex);
    if (const unsigned faces = above & ~(before_face | after_face)) {
      const int face = std::countr_zero(faces);
      vertices_[face == 0 ? 2 : face - 1] = apex;
      direction_ = normals[face];
    } else if (above == 0) {
      vertices_[size_++] = apex;
    } else {
      const unsigned edges = leads & before_face & (after_face << 1 | after_face >> 2);
      const int edge = edges != 0 ? std::countr_zero(edges) : steepest(spokes);
      keep_edge(apex, edge, spokes[edge]);
    }
  }

  /// Settles the case where rounding has made the signs contradict each other.
  static int steepest(const std::array<Spoke, 3>& spokes) {
    const auto slope = [](const Spoke& spoke) { return spoke.lead / length(spoke.run); };
    return static_cast<int>(std::ranges::max_element(spokes, {}, slope) - spokes.begin());
  }

  std::array<Vertex, 4> vertices_;
  Point direction_;
  int size_ = 0;
};

/// The point of a triangle that is nearest `target`.
Vertex nearest_vertex(const Vertex& p, const Vertex& q, const Vertex& r, const Point& target);

inline Vertex blend(const Vertex& from, const Vertex& to, double fraction) {
  return {from.w + fraction * (to.w - from.w), from.a + fraction * (to.a - from.a)};
}

/// The faces of a tetrahedron whose last vertex is above the other three, anticlockwise from
/// outside.
inline constexpr std::array<std::array<int, 3>, 4> tetrahedron_faces{
    {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};

}  // namespace graze::detail::convex
