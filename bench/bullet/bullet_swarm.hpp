#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include <memory>
#include <string>
#include <vector>

#include "scenes/box_cases.hpp"

namespace graze::bench {

class BulletSwarm {
 public:
  /// `prediction` stretches a box along its way, by that share of its half size.
  BulletSwarm(const Swarm& swarm, bool defers_pairs, double prediction) {
    broad_phase_.m_deferedcollide = true;
    broad_phase_.setVelocityPrediction(static_cast<btScalar>(prediction));
    half_sizes_.reserve(swarm.size());
    for (std::size_t box = 0; box < swarm.size(); ++box) {
      const btVector3 center = vector_of(swarm.center(box));
      btVector3& half = half_sizes_.emplace_back(vector_of(swarm.half_size(box)));
      proxies_.emplace_back(broad_phase_.createProxy(center - half, center + half,
                                                     BOX_SHAPE_PROXYTYPE, &half, 1, 1, nullptr));
    }
    broad_phase_.optimize();
    broad_phase_.calculateOverlappingPairs(nullptr);
    broad_phase_.m_deferedcollide = defers_pairs;
  }

  void move(std::size_t box, const Swarm::Triple& position) {
    const btVector3 center = vector_of(position);
    const btVector3& half = half_sizes_[box];
    broad_phase_.setAabb(proxies_[box].get(), center - half, center + half, nullptr);
  }

  /// Bullet's cache also holds pairs that are only near, or that once were.
  template <class Take>
  void list_pairs(const Take& take) {
    broad_phase_.calculateOverlappingPairs(nullptr);
    const btBroadphasePairArray& pairs = broad_phase_.m_paircache->getOverlappingPairArray();
    for (int i = 0; i < pairs.size(); ++i) {
      const btBroadphaseProxy &a = *pairs[i].m_pProxy0, &b = *pairs[i].m_pProxy1;
      if (TestAabbAgainstAabb2(a.m_aabbMin, a.m_aabbMax, b.m_aabbMin, b.m_aabbMax))
        take(box_of(a), box_of(b));
    }
  }

 private:
  // `destroyProxy` searches all pairs each time, which takes minutes for a large swarm.
  struct FreeProxy {
    void operator()(btBroadphaseProxy* proxy) const { btAlignedFree(proxy); }
  };

  static btVector3 vector_of(const Swarm::Triple& v) {
    return {static_cast<btScalar>(v[0]), static_cast<btScalar>(v[1]), static_cast<btScalar>(v[2])};
  }

  std::size_t box_of(const btBroadphaseProxy& proxy) const {
    return static_cast<const btVector3*>(proxy.m_clientObject) - half_sizes_.data();
  }

  std::vector<btVector3> half_sizes_;
  std::vector<std::unique_ptr<btBroadphaseProxy, FreeProxy>> proxies_;
  btDbvtBroadphase broad_phase_;
};

inline Case bullet_swarm_case() {
  std::vector<Setting> settings;
  for (const bool defers_pairs : {false, true}) {
    for (const int percent : {50, 100, 200, 400}) {
      if (defers_pairs && percent > 100) continue;
      const std::string name = std::string(defers_pairs ? "deferred, " : "") + "prediction " +
                               std::to_string(percent) + "%";
      settings.push_back(swarm_setting<BulletSwarm>(name, defers_pairs, percent / 100.0));
    }
  }
  return swarm_case("Bullet", settings);
}

}  // namespace graze::bench
