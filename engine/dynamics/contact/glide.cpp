// A nut on its thread, or a shaft in its bore, touches all round, and a search for its contacts
// must open every leaf there. Yet a few of those contacts hold it as well as all. So they are
// sought only around a few places, and the far quicker `intersects` then shows that nothing else
// has come to overlap.

#include "base/public_types.hpp"
#include "dynamics/contact/body_pair.hpp"
#include "dynamics/contact/lift.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// A pair glides if it has this many patches, and its last search has tested this many features.
constexpr std::uint32_t least_gliding_patches = 8;
constexpr std::size_t least_gliding_features = 2048;
constexpr std::size_t most_places = 32;

}  // namespace

/// Takes them from the points that nearly touch, each as far from the earlier ones as can be.
void BodyPair::choose_places(const RigidBody& body_a) {
  std::vector<double> rooms(points.size(), infinity);
  while (track_->places.size() < most_places) {
    std::size_t best = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (points[i].gap > least_gap + tolerance / 2) rooms[i] = 0;
      if (rooms[i] > rooms[best]) best = i;
    }
    if (rooms[best] <= tuning::margin * tolerance) break;
    const ManifoldPoint& point = points[best];
    track_->places.push_back({point.anchor_a + to_point(body_a.mass.center), point.local_normal});
    for (std::size_t i = 0; i < points.size(); ++i)
      rooms[i] = std::min(rooms[i], length(points[i].anchor_a - point.anchor_a));
  }
}

std::vector<Contact> BodyPair::sample(const RigidBody& body_a, const Frame& at_a,
                                      const RigidBody& body_b, const Frame& at_b) const {
  const double reach = is_loaded() ? margin_ / 4 : margin_;
  return sample_contacts({ShapeView(body_a.shape_against(body_b)), body_a.placement_at(at_a)},
                         {ShapeView(body_b.shape_against(body_a)), body_b.placement_at(at_b)},
                         track_->places, reach, std::min(track_->most_depth, reach));
}

bool BodyPair::resample(const SolverBody& body_a, const SolverBody& body_b) {
  const std::vector<Contact> found = sample(*body_a.body, body_a.now, *body_b.body, body_b.now);
  if (2 * found.size() <= track_->places.size()) return false;
  adopt(found, body_a.now, *body_b.body, body_b.now);
  follow(body_a, body_b);
  distrust();
  return true;
}

bool BodyPair::is_fitted() const {
  return track_ && !points.empty() && points.back().patch + 1 >= least_gliding_patches &&
         track_->hints.features >= least_gliding_features;
}

bool BodyPair::begin_glide(const SolverBody& body_a, const SolverBody& body_b) {
  if (is_on_plane_ || least_gap > tolerance || !is_fitted()) return false;
  // No lift could part a wedge.
  if (!lift_for([&](const auto& visit) {
        for (const ManifoldPoint& point : points)
          visit(point.normal, least_gap + tuning::near * tolerance - point.gap);
      }))
    return false;
  choose_places(*body_a.body);
  return track_->places.size() >= least_gliding_patches && resample(body_a, body_b);
}

bool BodyPair::glide(const SolverBody& body_a, const SolverBody& body_b, double duration) {
  if (!is_gliding() && !begin_glide(body_a, body_b)) return false;
  const RigidBody& first = *body_a.body;
  const RigidBody& second = *body_b.body;
  const std::vector<Contact> ahead = sample(first, body_a.next, second, body_b.next);
  const std::optional<Point> lift = lift_for([&](const auto& visit) {
    for (const Contact& contact : ahead)
      visit(to_point(contact.normal), tuning::near * fine() + contact.depth);
  });
  if (!lift || 2 * ahead.size() <= track_->places.size()) return false;
  const auto lift_at_any = [&](const Frame& at_a, const Frame& /*at_b*/, bool /*is_end*/) {
    return std::optional(uncarried(at_a, *lift));
  };
  if (lifted_crossing(body_a, body_b, duration, duration, checks_for(speed * duration),
                      lift_at_any))
    return false;

  // The planes of the present points would end the substep far off, on facets this narrow.
  for (ManifoldPoint& point : points) {
    const auto later = std::ranges::find(ahead, point.id, &Contact::id);
    point.bend +=
        (later != ahead.end() ? -later->depth : fine()) - gap_at_next(point, body_a, body_b);
  }
  clear_path(body_a, body_b, duration);
  clearance_ = fine() / 4;
  track_->is_tracked = false;
  return true;
}

}  // namespace graze::detail
