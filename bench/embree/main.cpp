#include <embree4/rtcore.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <stdexcept>
#include <vector>

#include "one_mesh/cases.hpp"

namespace graze::bench {
namespace {

template <class Number, class Triples>
void fill(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const Triples& triples) {
  auto* next = static_cast<Number*>(
      rtcSetNewGeometryBuffer(geometry, type, 0, format, 3 * sizeof(Number), triples.size()));
  for (const auto& triple : triples) next = std::copy(triple.begin(), triple.end(), next);
}

void attach(const StoredMesh& mesh, RTCDevice device, RTCScene scene, RTCBuildQuality quality) {
  if (scene == nullptr) throw std::runtime_error("Embree could not start");
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  fill<float>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices);
  fill<unsigned>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
  rtcSetGeometryBuildQuality(geometry, quality);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene, geometry);
  rtcReleaseGeometry(geometry);
  rtcSetSceneBuildQuality(scene, quality);
}

/// As for Graze, a pass copies the mesh, builds the tree and frees both. The device is made before.
template <RTCBuildQuality quality>
Trial embree_build_trial(const Workload& workload) {
  const std::shared_ptr<RTCDeviceTy> device(rtcNewDevice("threads=1"), rtcReleaseDevice);
  const auto pass = [device, mesh = workload.meshes.at(0)] {
    RTCScene scene = rtcNewScene(device.get());
    attach(mesh, device.get(), scene, quality);
    rtcCommitScene(scene);
    rtcReleaseScene(scene);
  };
  return {workload.meshes[0].triangles.size(), pass, {}, {}};
}

class EmbreeCaster {
 public:
  EmbreeCaster(const StoredMesh& mesh, RTCSceneFlags flags)
      : device_(rtcNewDevice("threads=1"), rtcReleaseDevice),
        scene_(rtcNewScene(device_.get()), rtcReleaseScene) {
    attach(mesh, device_.get(), scene_.get(), RTC_BUILD_QUALITY_MEDIUM);
    rtcSetSceneFlags(scene_.get(), flags);
    rtcCommitScene(scene_.get());
  }

  double distance(const StoredRay& ray) const {
    const auto [x, y, z] = ray.origin;
    const auto [dx, dy, dz] = ray.direction;
    RTCRayHit query;
    query.ray = {x, y, z, 0, dx, dy, dz, 0, std::numeric_limits<float>::infinity(), ~0U, 0, 0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene_.get(), &query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? 0 : query.ray.tfar;
  }

  RTCScene scene() const { return scene_.get(); }

 private:
  std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_;
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_;
};

/// In Embree's packets of 16 rays, which it is told are coherent.
class EmbreeScanner {
 public:
  EmbreeScanner(const StoredMesh& mesh, const std::vector<StoredRay>& rays, RTCSceneFlags flags)
      : caster_(mesh, flags), rays_(rays), distances_(rays.size()) {}

  void cast() {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    for (std::size_t first = 0; first < rays_.size(); first += width) {
      const std::size_t count = std::min(width, rays_.size() - first);
      alignas(64) int is_valid[width]{};
      RTCRayHit16 query;
      for (std::size_t i = 0; i < count; ++i) {
        is_valid[i] = -1;
        put(rays_[first + i], i, query);
      }
      rtcIntersect16(is_valid, caster_.scene(), &query, &arguments);
      for (std::size_t i = 0; i < count; ++i)
        distances_[first + i] =
            query.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID ? 0 : query.ray.tfar[i];
    }
  }

  double distance(std::size_t ray) const { return distances_[ray]; }

 private:
  static constexpr std::size_t width = 16;

  static void put(const StoredRay& stored, std::size_t i, RTCRayHit16& query) {
    RTCRay16& ray = query.ray;
    ray.org_x[i] = stored.origin[0];
    ray.org_y[i] = stored.origin[1];
    ray.org_z[i] = stored.origin[2];
    ray.dir_x[i] = stored.direction[0];
    ray.dir_y[i] = stored.direction[1];
    ray.dir_z[i] = stored.direction[2];
    ray.tnear[i] = ray.time[i] = 0;
    ray.tfar[i] = std::numeric_limits<float>::infinity();
    ray.mask[i] = ~0U;
    ray.flags[i] = 0;
    query.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
  }

  EmbreeCaster caster_;
  std::vector<StoredRay> rays_;
  std::vector<float> distances_;
};

template <RTCSceneFlags flags>
void add_embree_cases(const OneMeshCases& embree) {
  embree.add("rays", probe_trial<EmbreeCaster, rays_at, flags>);
  embree.add_scans<EmbreeScanner, flags>();
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  std::vector<Case> cases;
  add_embree_cases<RTC_SCENE_FLAG_NONE>({cases, "Embree", "default"});
  add_embree_cases<RTC_SCENE_FLAG_ROBUST>({cases, "Embree", "robust"});
  for (const WorkloadKind kind : {WorkloadKind::mesh, WorkloadKind::large_mesh}) {
    cases.push_back(
        {"quick_build", "Embree", "low", kind, embree_build_trial<RTC_BUILD_QUALITY_LOW>});
    cases.push_back(
        {"quick_build", "Embree", "medium", kind, embree_build_trial<RTC_BUILD_QUALITY_MEDIUM>});
  }
  return run_cases(argc, argv, "Embree " RTC_VERSION_STRING, cases);
}
