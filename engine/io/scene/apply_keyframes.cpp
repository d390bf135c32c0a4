#include <algorithm>
#include <cmath>
#include <span>

#include "graze/error.hpp"
#include "graze/scene_file.hpp"
#include "io/scene/keyframe_keys.hpp"

namespace graze {
namespace detail::scene_json {
namespace {

/// The values of a body or a joint over time. Keyframe i ends span i, and the last span has no end.
template <class Keyframe>
class Track {
 public:
  template <class Owner>
  explicit Track(const Owner& owner) : start_(start_of(owner.options)), ends_(owner.keyframes) {}

  std::size_t span_at(double time) const {
    return std::ranges::upper_bound(ends_, time, {}, &Keyframe::time) - ends_.begin();
  }

  /// The value that a span has at a time, or at its nearer end.
  template <class Value>
  Value value(Value Keyframe::*member, std::size_t span, double time) const {
    const Keyframe& from = begin_of(span);
    if (!is_ramp(span)) return from.*member;
    const Keyframe& to = ends_[span];
    if (time >= to.time) return to.*member;
    return from.*member + (time - from.time) / (to.time - from.time) * (to.*member - from.*member);
  }

  /// The mean from `begin` to `end`. A value that does not change comes out exact.
  template <class Value>
  Value mean(Value Keyframe::*member, double begin, double end) const {
    const Value first = value(member, span_at(begin), begin);
    Value result = first;
    for_each_part(begin, end, [&](std::size_t span, double from, double to) {
      result += (to - from) / (end - begin) * (value(member, span, (from + to) / 2) - first);
    });
    return result;
  }

  /// The mean rate of change from `begin` to `end`, to which jumps add nothing.
  double mean_rate(double Keyframe::*member, double begin, double end) const {
    double result = 0;
    for_each_part(begin, end, [&](std::size_t span, double from, double to) {
      result += (value(member, span, to) - value(member, span, from)) / (end - begin);
    });
    return result;
  }

 private:
  /// Cuts a stretch of time at the keyframes, and visits the span and the ends of each part.
  template <class Visit>
  void for_each_part(double begin, double end, const Visit& visit) const {
    for (std::size_t span = span_at(begin); begin < end; ++span) {
      const double cut = span < ends_.size() ? std::min(ends_[span].time, end) : end;
      visit(span, begin, cut);
      begin = cut;
    }
  }

  const Keyframe& begin_of(std::size_t span) const { return span == 0 ? start_ : ends_[span - 1]; }
  bool is_ramp(std::size_t span) const { return span < ends_.size() && ends_[span].is_ramp; }

  Keyframe start_;
  std::span<const Keyframe> ends_;
};

template <class Owner>
bool has_keyframes(const std::vector<Owner>& owners, std::size_t index) {
  return index < owners.size() && !owners[index].keyframes.empty();
}

void move_bodies(const SceneFile& scene, World& world, double begin, double end) {
  for (const World::Handle body : world.bodies()) {
    const std::size_t i = body.index();
    // A later body may have taken the index of one that was removed.
    if (!has_keyframes(scene.bodies, i) || world.name(body) != scene.name_of(i)) continue;
    if (world.type(body) != BodyType::kinematic) continue;
    const Track<BodyKeyframe> track(scene.bodies[i]);
    const Vec3 velocity = track.mean(&BodyKeyframe::velocity, begin, end);
    const Vec3 spin = track.mean(&BodyKeyframe::angular_velocity, begin, end);
    // Setting a velocity again would wake what rests on the body.
    if (velocity != world.velocity(body)) world.set_velocity(body, velocity);
    if (spin != world.angular_velocity(body)) world.set_angular_velocity(body, spin);
  }
}

void drive_joints(const SceneFile& scene, World& world, double begin, double end) {
  for (const JointHandle joint : world.joints()) {
    const std::size_t i = joint.index();
    if (!has_keyframes(scene.joints, i)) continue;
    const JointOptions options = world.options(joint);
    if (options.name != scene.name_of_joint(i) || !options.drive) continue;
    const Track<DriveKeyframe> track(scene.joints[i]);
    // The middle of the step picks the span, so that the rounding of times cannot. The drive is
    // implicit, so its target is that of the step's end.
    const std::size_t span = track.span_at((begin + end) / 2);
    world.set_target(joint, track.value(&DriveKeyframe::position, span, end),
                     track.mean(&DriveKeyframe::velocity, begin, end) +
                         track.mean_rate(&DriveKeyframe::position, begin, end));
  }
}

}  // namespace
}  // namespace detail::scene_json

void apply_keyframes(const SceneFile& scene, World& world, double duration) {
  if (!std::isfinite(duration) || duration <= 0) {
    throw Error(ErrorCode::invalid_argument, "the duration is not a finite number above 0");
  }
  const double begin = world.time(), end = begin + duration;
  detail::scene_json::move_bodies(scene, world, begin, end);
  detail::scene_json::drive_joints(scene, world, begin, end);
}

}  // namespace graze
