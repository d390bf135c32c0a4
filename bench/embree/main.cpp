#include <embree3/rtcore.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <stdexcept>

#include "harness/ray_cases.hpp"

namespace graze::bench {
namespace {

class EmbreeCaster {
 public:
  EmbreeCaster(const StoredMesh& mesh, RTCSceneFlags flags)
      : device_(rtcNewDevice("threads=1"), rtcReleaseDevice),
        scene_(rtcNewScene(device_.get()), rtcReleaseScene) {
    if (scene_ == nullptr) throw std::runtime_error("Embree could not start");
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    fill<float>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices);
    fill<unsigned>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneFlags(scene_.get(), flags);
    rtcCommitScene(scene_.get());
  }

  double distance(const StoredRay& ray) const {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    const auto [x, y, z] = ray.origin;
    const auto [dx, dy, dz] = ray.direction;
    RTCRayHit query;
    query.ray = {x, y, z, 0, dx, dy, dz, 0, std::numeric_limits<float>::infinity(), ~0U, 0, 0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene_.get(), &context, &query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? 0 : query.ray.tfar;
  }

 private:
  template <class Number, class Triples>
  static void fill(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                   const Triples& triples) {
    auto* next = static_cast<Number*>(
        rtcSetNewGeometryBuffer(geometry, type, 0, format, 3 * sizeof(Number), triples.size()));
    for (const auto& triple : triples) next = std::copy(triple.begin(), triple.end(), next);
  }

  std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_;
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_;
};

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  constexpr WorkloadKind kind = WorkloadKind::mesh;
  return run_cases(
      argc, argv, "Embree " RTC_VERSION_STRING,
      {{"rays", "Embree", "default", kind, ray_trial<EmbreeCaster, RTC_SCENE_FLAG_NONE>},
       {"rays", "Embree", "robust", kind, ray_trial<EmbreeCaster, RTC_SCENE_FLAG_ROBUST>}});
}
