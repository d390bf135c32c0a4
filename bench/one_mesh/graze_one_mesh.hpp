#pragma once

#include <optional>
#include <vector>

#include "graze/collision.hpp"
#include "graze/probe.hpp"
#include "one_mesh/cases.hpp"

namespace graze::bench {

template <class Library>
class GrazeOneMesh {
 public:
  explicit GrazeOneMesh(const StoredMesh& mesh, const std::vector<StoredRay>& rays = {})
      : model_(Library::input(mesh)) {
    for (const StoredRay& ray : rays) rays_.push_back(ray_of(ray));
  }

  double distance(const StoredRay& ray) const {
    return distance_of(cast_ray(model_, pose_, ray_of(ray)));
  }
  double distance(const StoredPoint& point) const {
    return closest_point(model_, pose_, vector_of(point)).distance;
  }

  void cast() {
    hits_ = decltype(hits_)();
    hits_ = cast_ray_batch(model_, pose_, rays_);
  }
  double distance(std::size_t ray) const { return distance_of(hits_[ray]); }

  void find() { pairs_ = self_intersections(model_); }
  Answer answer() const {
    Answer all;
    for (const TrianglePair pair : pairs_) all.add_pair(pair.a, pair.b);
    return all;
  }

 private:
  static Vec3 vector_of(const StoredPoint& point) { return {point[0], point[1], point[2]}; }
  static Ray ray_of(const StoredRay& ray) {
    return {vector_of(ray.origin), vector_of(ray.direction)};
  }
  static double distance_of(const std::optional<RayHit>& hit) { return hit ? hit->distance : 0; }

  Model model_;
  Pose pose_ = Pose::Identity();
  std::vector<Ray> rays_;
  std::vector<std::optional<RayHit>> hits_;
  std::vector<TrianglePair> pairs_;
};

template <class Library>
void add_one_mesh_cases(std::vector<Case>& cases) {
  const OneMeshCases graze{cases, "Graze", ""};
  graze.add("rays", probe_trial<GrazeOneMesh<Library>, rays_at>);
  graze.add_scans<GrazeOneMesh<Library>>();
  graze.add_points<GrazeOneMesh<Library>>();
  graze.add("self", crossing_trial<GrazeOneMesh<Library>>);
}

}  // namespace graze::bench
