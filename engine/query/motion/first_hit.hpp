#pragma once

// The first contact of two shapes that do not overlap at the start.

#include <optional>

#include "geometry/trajectory.hpp"
#include "graze/motion.hpp"
#include "query/distance/request.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

struct ImpactRequest {
  ImpactOptions options;
  bool any_will_do = false;
  double limit = 1;  // Later contacts are of no interest.
};

struct TimedContact {
  double time;
  Nearest nearest;
};

struct FirstHit {
  std::optional<TimedContact> contact;
};

inline FirstHit swapped(const FirstHit& hit) {
  if (!hit.contact) return hit;
  return {TimedContact{hit.contact->time, swapped(hit.contact->nearest)}};
}

struct MovingShape {
  ShapeView shape;
  Trajectory path;
};

/// An inside is reached only through a surface, so solids count here as their surfaces.
FirstHit first_hit(const MovingShape& a, const MovingShape& b, const ImpactRequest& request);

}  // namespace graze::detail
