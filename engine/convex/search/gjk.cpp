#include "convex/search/gjk.hpp"

#include "convex/search/newton.hpp"

namespace graze::detail::convex {
namespace {

// Past this many steps rounding is what holds a search up. The tolerance then grows with each
// step, which ends every search at about the best accuracy that it can reach.
constexpr int patient_steps = 96;
constexpr double tolerance_growth = 1.25;
// Newton's method is tried once the cores are known to be apart, and again at these intervals.
constexpr int newton_interval = 6;
constexpr int last_newton_step = 32;

}  // namespace

Gjk::Gjk(const Pair& pair, const Point& guess, const Goal& goal) {
  const double noise = pair.noise();
  double tolerance = pair.tolerance();
  const bool has_curvature = newton_applies(pair);
  int newton_step = newton_interval;

  simplex_.start(pair.support(guess));
  normal_ = best_normal_ = unit(guess);
  lower_ = -dot(simplex_[0].w, normal_);
  for (int step = 0; simplex_.size() < 4; ++step) {
    const Point direction = simplex_.direction();
    const double inverse_length = 1 / length(direction);
    upper_ = -dot(simplex_[0].w, direction) * inverse_length;
    if (!(upper_ > noise)) break;
    normal_ = inverse_length * direction;
    if (lower_ > goal.beyond || upper_ <= goal.within) return;
    // A rough answer must still be on the right side of contact and of the cut-off.
    const bool is_decided = lower_ > goal.clear && upper_ <= goal.beyond;
    if (goal.error > 0 && upper_ - lower_ <= goal.error && is_decided) return;

    if (has_curvature && step <= last_newton_step) {
      const bool first_apart = lower_ > 0 && newton_step == newton_interval;
      if (first_apart || step == newton_step) {
        if (finish_by_newton(pair, first_apart ? best_normal_ : normal_)) return;
        newton_step = step + newton_interval + 1;
      }
    }

    const Vertex vertex = pair.support(direction);
    const double gap = -dot(vertex.w, normal_);
    if (gap > lower_) {
      lower_ = gap;
      best_normal_ = normal_;
    }
    if (step > patient_steps) tolerance = tolerance_growth * std::max(tolerance, epsilon * upper_);
    if (!(upper_ - gap > tolerance)) return;
    simplex_.add(vertex);
  }
  upper_ = 0;
}

bool Gjk::finish_by_newton(const Pair& pair, const Point& start) {
  const std::optional<Proximity> found = newton(pair, start, -pair.noise());
  if (!found) return false;
  lower_ = std::max(lower_, found->distance);
  upper_ = std::max(found->distance, pair.noise() / 4);
  normal_ = best_normal_ = found->normal;
  finished_point_ = found->point;
  return true;
}

}  // namespace graze::detail::convex
