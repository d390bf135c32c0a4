#pragma once

// One shape against a ray or a point, all in the world frame. Each query takes any shape, and
// throws `Error` for a bad pose, or a point that is not finite or is beyond `max_coordinate`.

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "graze/pose.hpp"
#include "graze/query.hpp"
#include "graze/shape.hpp"

namespace graze {

/// A half-line, or with a `max_distance` a segment.
struct Ray {
  Vec3 origin = Vec3::Zero();      ///< Where it starts.
  Vec3 direction = Vec3::UnitZ();  ///< Finite, and of any length but zero.
  /// A length, not negative. A hit at just this distance counts.
  double max_distance = std::numeric_limits<double>::infinity();
};

/// Where a ray first meets a shape.
struct RayHit {
  double distance = 0;                ///< A length, whatever that of the ray's direction.
  Vec3 point = Vec3::Zero();          ///< In or on the shape.
  Vec3 normal = Vec3::UnitZ();        ///< A unit vector, on the side that the ray came from.
  std::uint32_t triangle = no_index;  ///< The triangle that `point` lies on, in a mesh.
  std::uint32_t part = no_index;      ///< The part that `point` lies on: see `no_index`.
};

/// The point of a shape that is nearest to a given one.
struct ClosestPoint {
  double distance = 0;                ///< 0 inside a solid, never negative.
  Vec3 point = Vec3::Zero();          ///< In or on the shape.
  std::uint32_t triangle = no_index;  ///< The triangle that `point` lies on, in a mesh.
  std::uint32_t part = no_index;      ///< The part that `point` lies on: see `no_index`.
};

/// How far a point is from the surface of a shape.
struct PointDistance {
  double distance = 0;  ///< Negative inside a solid.
  Vec3 point =
      Vec3::Zero();  ///< The nearest of the surface: the given one less `distance * gradient`.
  Vec3 gradient = Vec3::UnitZ();      ///< The unit vector along which the distance grows fastest.
  std::uint32_t triangle = no_index;  ///< The triangle that `point` lies on, in a mesh.
  std::uint32_t part = no_index;      ///< The part that `point` lies on: see `no_index`.
};

/// The first point of the shape along a ray, if any. A ray that starts in or on the shape hits at
/// distance 0, with a normal against its direction. On a mesh, hit or miss is exact, so no ray
/// slips between triangles that share an edge or a corner. Throws `Error` for a bad ray.
std::optional<RayHit> cast_ray(ShapeRef shape, const Pose& pose, const Ray& ray);

/// The point of the shape that is nearest to `point`: that point itself if the shape contains it.
ClosestPoint closest_point(ShapeRef shape, const Pose& pose, const Vec3& point);

/// The distance from `point` to the shape's surface, negative inside, with its gradient. A mesh has
/// an inside only if it is solid. Faces that are buried, between shells, parts or cells, do not
/// count. Where the balls of a cloud or the curved parts of a compound meet, the way out is the
/// shortest that a search finds.
PointDistance signed_distance(ShapeRef shape, const Pose& pose, const Vec3& point);

/// Whether `point` is in the shape or on its surface. A mesh that is not solid has only a surface.
/// Exact for meshes, boxes, hulls and half-spaces.
bool contains(ShapeRef shape, const Pose& pose, const Vec3& point);

/// `cast_ray` for each ray, on TBB's threads.
std::vector<std::optional<RayHit>> cast_ray_batch(ShapeRef shape, const Pose& pose,
                                                  std::span<const Ray> rays);
/// `closest_point` for each point, on TBB's threads.
std::vector<ClosestPoint> closest_point_batch(ShapeRef shape, const Pose& pose,
                                              std::span<const Vec3> points);
/// `signed_distance` for each point, on TBB's threads.
std::vector<PointDistance> signed_distance_batch(ShapeRef shape, const Pose& pose,
                                                 std::span<const Vec3> points);
/// `contains` for each point, on TBB's threads.
std::vector<bool> contains_batch(ShapeRef shape, const Pose& pose, std::span<const Vec3> points);

}  // namespace graze
