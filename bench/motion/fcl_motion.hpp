#pragma once

#include <fcl/narrowphase/continuous_collision.h>

#include "distance/fcl_meshes.hpp"
#include "motion/cases.hpp"

namespace graze::bench {

template <class Api, class Volume>
Trial fcl_impact_trial(const Workload& workload) {
  const auto pair = FclMesh<Api, Volume, fcl::GST_LIBCCD>::bodies(workload);
  const auto query = [pair](const fcl::Transform3d& start, const fcl::Transform3d& end) {
    fcl::ContinuousCollisionRequestd request;
    request.ccd_solver_type = fcl::CCDC_CONSERVATIVE_ADVANCEMENT;
    request.ccd_motion_type = start.linear() == end.linear() ? fcl::CCDM_TRANS : fcl::CCDM_LINEAR;
    const fcl::Transform3d still = fcl::Transform3d::Identity();
    fcl::ContinuousCollisionResultd result;
    fcl::continuousCollide(pair[0].get(), still, still, pair[1].get(), start, end, request, result);
    return result.is_collide ? result.time_of_contact : no_impact;
  };
  return slow_pose_trial<FclConvex<fcl::GST_LIBCCD>>(workload, query);
}

/// Its other volumes refit the whole tree at every step.
template <class Api>
Case fcl_impact_case() {
  return impact_case("FCL", {{"RSS", fcl_impact_trial<Api, fcl::RSSd>},
                             {"OBBRSS", fcl_impact_trial<Api, fcl::OBBRSSd>}});
}

}  // namespace graze::bench
