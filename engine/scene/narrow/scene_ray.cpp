#include <algorithm>
#include <limits>

#include "graze/scene.hpp"
#include "query/probe/ray_cast.hpp"
#include "scene/narrow/pair_sources.hpp"

namespace graze {
namespace {

/// How far a ray goes before it can be in a box.
class RayEntry {
 public:
  explicit RayEntry(const detail::HalfLine& ray) : origin_(ray.origin) {
    const double length = std::sqrt(detail::dot(ray.direction, ray.direction));
    for (int i = 0; i < 3; ++i) inverse_rates_[i] = length / ray.direction[i];
  }

  /// Infinite for a miss.
  double operator()(const detail::Bounds& box) const {
    double enter = 0, leave = std::numeric_limits<double>::max();
    for (int i = 0; i < 3; ++i) {
      const bool rises = inverse_rates_[i] > 0;
      // A ray in the plane of a face gives a NaN, which this order of arguments drops.
      enter = std::max(enter, ((rises ? box.min : box.max)[i] - origin_[i]) * inverse_rates_[i]);
      leave = std::min(leave, ((rises ? box.max : box.min)[i] - origin_[i]) * inverse_rates_[i]);
    }
    enter *= 1 - rounding;
    return enter <= leave ? enter : std::numeric_limits<double>::infinity();
  }

 private:
  // Covers that of the slabs, and that of a hit's own distance from a far origin.
  static constexpr double rounding = 0x1p-40;

  detail::Point origin_, inverse_rates_;
};

}  // namespace

std::optional<Scene::MemberHit> Scene::cast_ray(const Ray& ray, const Selection& among) const {
  const detail::HalfLine line = detail::checked_ray(ray, "the ray");
  const detail::BodyTable& table = data().table();
  std::optional<MemberHit> first;
  double limit = std::min(ray.max_distance, std::numeric_limits<double>::max());
  data().index().visit_nearest(RayEntry(line), limit, [&](std::uint32_t slot) {
    if (!is_selected(table, slot, among)) return;
    const detail::BodyView body = table.view(slot);
    const auto hit = detail::first_hit({body.shape, *body.placement}, line, ray.max_distance);
    if (!hit || hit->distance > limit) return;
    if (first && hit->distance == limit &&
        table.label(first->handle.index()).key() < table.label(slot).key())
      return;
    first = {table.member(slot), *hit};
    limit = hit->distance;
  });
  return first;
}

}  // namespace graze
