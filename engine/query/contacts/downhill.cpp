// This is Wolfe's method for the nearest point of a polytope, on a pair of features: one of them
// gains the vertex that lies most steeply towards the other, and they then lose those that their
// nearest points do not need.

#include "query/contacts/downhill.hpp"

#include <algorithm>

#include "mesh/features.hpp"
#include "query/contacts/candidate.hpp"

namespace graze::detail {
namespace {

constexpr int most_downhill_steps = 1024;
// Each parts the surfaces four times as far as the last.
constexpr int most_partings = 6;
// A gentler slope is rounding.
constexpr double least_slope = 1e-7;
// A normal that has turned further than this cosine may be that of the surfaces' far sides.
constexpr double least_normal_cosine = 0.5;

class DownhillWalk {
 public:
  DownhillWalk(const ModelData& a, const ModelData& b, const Placement& of_b,
               const PointPair& start)
      : vertices_{a.mesh.vertices.data(), b.mesh.vertices.data()},
        features_{&a.features(), &b.features()},
        of_b_(of_b),
        points_(start.points),
        normal_(start.normal) {
    place_corners();
  }

  std::optional<PointPair> run(double room) {
    part(std::max(room - dot(normal_, between()), 0.0));
    double parting = 4 * room;
    double least = infinity;
    for (int step = 0, partings = 0; step < most_downhill_steps; ++step) {
      const bool is_apart = settle();
      const Point way = between();
      const double square = squared(way);
      if (!is_apart || square < room * room / 64) {
        if (++partings > most_partings) break;
        part(parting);
        parting *= 4;
        least = infinity;
        continue;
      }
      const Point direction = (1 / std::sqrt(square)) * way;
      const std::optional<bool> has_grown = square < least ? grow(direction) : false;
      if (!has_grown) break;
      least = square;
      if (*has_grown) continue;
      if (!(dot(direction, normal_) > least_normal_cosine)) break;
      return PointPair{points_, direction};
    }
    return std::nullopt;
  }

 private:
  struct Ascent {
    double squared_slope = least_slope * least_slope;
    int side = -1;
    std::uint32_t vertex = 0;
  };

  Point placed(int side, std::uint32_t vertex) const {
    return side == 0 ? vertices_[0][vertex] : of_b_.to_world(vertices_[1][vertex]);
  }

  void place_corners() {
    for (int side = 0; side < 2; ++side) {
      for (int i = 0; i < points_[side].count; ++i)
        corners_[side][i] = placed(side, points_[side].vertices[i]);
    }
  }

  /// Also lets go of a vertex that `grow` has added.
  void part(double way) {
    of_b_.translation = of_b_.translation + way * normal_;
    if (points_[0].count + points_[1].count > 4) {
      MeshPoint& face = points_[points_[0].count == 3 ? 0 : 1];
      face.count = 2;
      face.weights[1] = 1 - face.weights[0];
    }
    place_corners();
  }

  Point between() const {
    Point way = corners_[1][0] - corners_[0][0];
    for (int i = 1; i < points_[0].count; ++i)
      way = way - points_[0].weights[i] * (corners_[0][i] - corners_[0][0]);
    for (int i = 1; i < points_[1].count; ++i)
      way = way + points_[1].weights[i] * (corners_[1][i] - corners_[1][0]);
    return way;
  }

  /// The weights of the nearest points of the features' lines and planes. They are not numbers
  /// where those are parallel.
  std::array<std::array<double, 3>, 2> free_weights() const {
    std::array<Point, 3> edges{};
    int count = 0;
    for (int i = 1; i < points_[0].count; ++i) edges[count++] = corners_[0][i] - corners_[0][0];
    for (int i = 1; i < points_[1].count; ++i) edges[count++] = corners_[1][0] - corners_[1][i];
    const Point way = corners_[1][0] - corners_[0][0];
    Point shares{};
    if (count == 1) {
      shares.x = dot(way, edges[0]) / squared(edges[0]);
    } else {
      const Point across = cross(edges[0], edges[1]);
      const Point& third = count == 2 ? across : edges[2];
      shares = (1 / dot(across, third)) * Point{dot(way, cross(edges[1], third)),
                                                dot(way, cross(third, edges[0])), dot(way, across)};
    }
    std::array<std::array<double, 3>, 2> weights{{{1, 0, 0}, {1, 0, 0}}};
    count = 0;
    for (int side = 0; side < 2; ++side) {
      for (int i = 1; i < points_[side].count; ++i) {
        weights[side][i] = shares[count++];
        weights[side][0] -= weights[side][i];
      }
    }
    return weights;
  }

  void drop(int side, int corner) {
    MeshPoint& point = points_[side];
    const int last = --point.count;
    point.vertices[corner] = point.vertices[last];
    point.weights[corner] = point.weights[last];
    corners_[side][corner] = corners_[side][last];
    point.weights[0] = last == 1 ? 1 : 1 - point.weights[1];
  }

  /// Moves the points as near as their features allow. Returns false if an edge pierces a triangle.
  bool settle() {
    while (points_[0].count + points_[1].count > 2) {
      const auto goals = free_weights();
      if (!std::isfinite(goals[0][0] + goals[1][0])) {
        drop(points_[0].count > 1 ? 0 : 1, 1);
        continue;
      }
      double share = 1;
      int lost_side = -1, lost_corner = 0;
      for (int side = 0; side < 2; ++side) {
        for (int i = 0; i < points_[side].count; ++i) {
          if (goals[side][i] >= 0) continue;
          const double weight = std::max(points_[side].weights[i], 0.0);
          if (weight > share * (weight - goals[side][i])) continue;
          share = weight / (weight - goals[side][i]);
          lost_side = side;
          lost_corner = i;
        }
      }
      for (int side = 0; side < 2; ++side) {
        for (int i = 0; i < 3; ++i)
          points_[side].weights[i] += share * (goals[side][i] - points_[side].weights[i]);
      }
      if (lost_side < 0) return points_[0].count + points_[1].count <= 4;
      drop(lost_side, lost_corner);
    }
    return true;
  }

  /// `direction` is towards the other mesh, in this one's frame. Returns false at a rim.
  bool find_ascent(int side, const Point& direction, Ascent& steepest) const {
    const MeshPoint& point = points_[side];
    if (point.count == 3) return true;
    const Point* vertices = vertices_[side];
    const Point& start = vertices[point.vertices[0]];
    const auto offer = [&](std::uint32_t vertex, double height, double squared_way) {
      if (height * height > steepest.squared_slope * squared_way)
        steepest = {height * height / squared_way, side, vertex};
    };
    if (point.count == 1) {
      for (const std::uint32_t vertex : features_[side]->neighbours(point.vertices[0])) {
        const Point spoke = vertices[vertex] - start;
        offer(vertex, std::max(dot(direction, spoke), 0.0), squared(spoke));
      }
      return true;
    }
    const auto apexes = features_[side]->apexes(point.vertices[0], point.vertices[1]);
    if (!apexes) return false;
    const Point edge = vertices[point.vertices[1]] - start;
    for (const std::uint32_t vertex : *apexes) {
      const Point spoke = vertices[vertex] - start;
      const double height = dot(direction, spoke);
      // It counts double, so that a corner which slides over a flat face stays a corner.
      if (height > 0) offer(vertex, 2 * height, squared(cross(edge, spoke)) / squared(edge));
    }
    return true;
  }

  /// Whether a feature has gained a vertex, unless the way is barred.
  std::optional<bool> grow(const Point& direction) {
    Ascent steepest;
    if (!find_ascent(0, direction, steepest) ||
        !find_ascent(1, of_b_.unrotated(-direction), steepest))
      return std::nullopt;
    if (steepest.side < 0) return false;
    MeshPoint& point = points_[steepest.side];
    corners_[steepest.side][point.count] = placed(steepest.side, steepest.vertex);
    point.vertices[point.count] = steepest.vertex;
    point.weights[point.count++] = 0;
    return true;
  }

  std::array<const Point*, 2> vertices_;
  std::array<const MeshFeatures*, 2> features_;
  Placement of_b_;
  std::array<MeshPoint, 2> points_;
  std::array<Triangle, 2> corners_{};  // Of the points' features, in the frame of `a`.
  Point normal_;
};

}  // namespace

MeshPoint MeshPoint::amid(const ModelData& model, std::uint32_t triangle, unsigned corners) {
  MeshPoint point;
  for (int i = 0; i < 3; ++i) {
    if ((corners >> i & 1) != 0)
      point.vertices[point.count++] = model.features().facets[triangle].vertices[i];
  }
  point.weights.fill(1.0 / point.count);
  return point;
}

std::uint64_t MeshPoint::name() const {
  std::uint64_t sum = 0;
  for (int i = 0; i < count; ++i) sum += feature_name(FeatureKind::vertex, vertices[i]);
  return sum;
}

std::optional<PointPair> walk_downhill(const ModelData& a, const ModelData& b,
                                       const Placement& of_b, const PointPair& start, double room) {
  return DownhillWalk(a, b, of_b, start).run(room);
}

}  // namespace graze::detail
