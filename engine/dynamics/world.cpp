#include "graze/world.hpp"

#include "base/public_types.hpp"
#include "dynamics/contact/material.hpp"
#include "dynamics/simulation.hpp"
#include "dynamics/tuning.hpp"

namespace graze {
namespace detail {
namespace {

/// `edit` checks everything before it changes anything.
template <class Edit>
void edit_body(Simulation& simulation, World::Handle id, const Edit& edit) {
  RigidBody& body = simulation.body(id);
  try {
    edit(body);
  } catch (const Error& error) {
    blame(body.options.name, &body, error);
  }
  simulation.wake(body);
}

void set_part_of_velocity(Simulation& simulation, World::Handle id, Point Velocity::*part,
                          const Vec3& value, const char* what) {
  edit_body(simulation, id, [&](RigidBody& body) {
    if (body.type == BodyType::fixed)
      throw Error(ErrorCode::invalid_argument, "it is static, so it can have no velocity");
    body.velocity.*part = checked_vector(value, what);
    if (part == &Velocity::linear) body.lag = 0;
  });
}

/// A force or an impulse, and its moment about the centre of mass.
struct Push {
  Push(const RigidBody& body, const Vec3& amount, const std::optional<Vec3>& point,
       const Vec3& moment, const char* what)
      : linear(checked_vector(amount, what)), angular(checked_vector(moment, what)) {
    if (!body.is_dynamic())
      throw Error(ErrorCode::invalid_argument,
                  std::string("it is not dynamic, so ") + what + " cannot act on it");
    if (point) angular = cross(checked_vector(*point, "the point") - body.frame.center, linear);
  }

  Point linear, angular;
};

void add_force(RigidBody& body, const Push& push) {
  body.force = body.force + push.linear;
  body.torque = body.torque + push.angular;
  body.is_pushed |= norm1(push.linear) + norm1(push.angular) > 0;
}

void add_impulse(RigidBody& body, const Push& push) {
  const Point linear = body.velocity.linear + body.inverse_mass * push.linear;
  const Point angular = body.velocity.angular + body.angular_velocity_of(body.frame, push.angular);
  body.velocity = {checked_vector(to_vec3(linear), "the velocity after the impulse"),
                   checked_vector(to_vec3(angular), "the angular velocity after the impulse")};
}

World::Handle add_body(Simulation& simulation, const std::optional<Shape>& shape,
                       const BodyOptions& options) {
  try {
    return simulation.add(RigidBody(shape, options));
  } catch (const Error& error) {
    blame(options.name, nullptr, error);
  }
}

void rebuild_body(Simulation& simulation, World::Handle id, const std::optional<Shape>& shape,
                  const BodyOptions& options) {
  edit_body(simulation, id,
            [&](RigidBody& body) { simulation.replace(body, RigidBody(shape, options)); });
}

}  // namespace
}  // namespace detail

using detail::Push;
using detail::RigidBody;
using detail::Simulation;
using detail::to_vec3;

World::World(const WorldOptions& options) : simulation_(std::make_unique<Simulation>()) {
  set_options(options);
}
World::World(const World& other) : simulation_(std::make_unique<Simulation>(*other.simulation_)) {}
World& World::operator=(const World& other) {
  if (this != &other) simulation_ = std::make_unique<Simulation>(*other.simulation_);
  return *this;
}
World::~World() = default;

void World::step(double duration) { detail::step(*simulation_, duration); }
double World::time() const { return simulation_->time; }
const WorldOptions& World::options() const { return simulation_->options; }

void World::set_options(const WorldOptions& options) {
  detail::checked_vector(options.gravity, "the gravity");
  if (options.substeps < 1 || options.substeps > 4096)
    throw Error(ErrorCode::invalid_argument, "the substeps are not from 1 to 4096");
  detail::check_allowed_overlap(options.allowed_overlap);
  const bool renews = options.allowed_overlap != simulation_->options.allowed_overlap;
  simulation_->options = options;
  for (auto& body : simulation_->bodies) {
    if (!body) continue;
    body->choose_tolerance(options);
    simulation_->wake(*body);
    if (renews) simulation_->renew(*body);
  }
}

World::Handle World::add(const Shape& shape, const BodyOptions& options) {
  return detail::add_body(*simulation_, shape, options);
}
World::Handle World::add(const BodyOptions& options) {
  return detail::add_body(*simulation_, std::nullopt, options);
}

void World::remove(Handle body) { simulation_->remove(simulation_->body(body)); }
bool World::contains(Handle body) const { return simulation_->contains(body); }
std::size_t World::size() const { return simulation_->broad_phase.table().size(); }

std::vector<World::Handle> World::bodies() const {
  std::vector<World::Handle> ids;
  for (const auto& body : simulation_->bodies) {
    if (body) ids.push_back(body->id);
  }
  return ids;
}

bool World::has_shape(Handle body) const { return simulation_->body(body).given_shape.has_value(); }
Shape World::shape(Handle body) const {
  const RigidBody& found = simulation_->body(body);
  return found.given_shape.value_or(found.shape);
}
std::string World::name(Handle body) const { return simulation_->body(body).options.name; }
std::uint64_t World::id(Handle body) const { return simulation_->body(body).options.id; }
BodyType World::type(Handle body) const { return simulation_->body(body).type; }
MassProperties World::mass_properties(Handle body) const { return simulation_->body(body).mass; }
StoredPose World::pose(Handle body) const { return simulation_->body(body).pose(); }
Vec3 World::velocity(Handle body) const { return to_vec3(simulation_->body(body).velocity.linear); }
Vec3 World::angular_velocity(Handle body) const {
  return to_vec3(simulation_->body(body).velocity.angular);
}
bool World::is_asleep(Handle body) const { return simulation_->body(body).is_asleep(); }

BodyOptions World::options(Handle body) const {
  BodyOptions found = simulation_->body(body).options;
  found.pose = pose(body);
  found.velocity = velocity(body);
  found.angular_velocity = angular_velocity(body);
  return found;
}

void World::set_options(Handle body, const BodyOptions& options) {
  detail::rebuild_body(*simulation_, body, simulation_->body(body).given_shape, options);
}

void World::set_type(Handle body, BodyType type) {
  BodyOptions changed = options(body);
  changed.type = type;
  if (type == BodyType::fixed) changed.velocity = changed.angular_velocity = Vec3::Zero();
  set_options(body, changed);
}

void World::set_shape(Handle body, const Shape& shape) {
  detail::rebuild_body(*simulation_, body, shape, options(body));
}

void World::set_friction(Handle body, double friction) {
  detail::edit_body(*simulation_, body, [&](RigidBody& changed) {
    changed.options.friction = detail::checked_amount(friction, "friction");
    simulation_->disturb(changed);
    simulation_->renew(changed);
  });
}

void World::set_pose(Handle body, const Pose& pose) {
  detail::edit_body(*simulation_, body, [&](RigidBody& moved) {
    moved.place(pose);
    simulation_->disturb(moved);
    simulation_->shown.move(moved);
    simulation_->list(moved, 0);
    simulation_->renew(moved);
  });
}

void World::set_velocity(Handle body, const Vec3& velocity) {
  detail::set_part_of_velocity(*simulation_, body, &detail::Velocity::linear, velocity,
                               "its velocity");
}

void World::set_angular_velocity(Handle body, const Vec3& angular_velocity) {
  detail::set_part_of_velocity(*simulation_, body, &detail::Velocity::angular, angular_velocity,
                               "its angular velocity");
}

void World::apply_force(Handle body, const Vec3& force, const std::optional<Vec3>& point) {
  detail::edit_body(*simulation_, body, [&](RigidBody& pushed) {
    add_force(pushed, Push(pushed, force, point, Vec3::Zero(), "the force"));
  });
}

void World::apply_torque(Handle body, const Vec3& torque) {
  detail::edit_body(*simulation_, body, [&](RigidBody& pushed) {
    add_force(pushed, Push(pushed, Vec3::Zero(), {}, torque, "the torque"));
  });
}

void World::apply_impulse(Handle body, const Vec3& impulse, const std::optional<Vec3>& point) {
  detail::edit_body(*simulation_, body, [&](RigidBody& pushed) {
    add_impulse(pushed, Push(pushed, impulse, point, Vec3::Zero(), "the impulse"));
  });
}

void World::apply_angular_impulse(Handle body, const Vec3& impulse) {
  detail::edit_body(*simulation_, body, [&](RigidBody& pushed) {
    add_impulse(pushed, Push(pushed, Vec3::Zero(), {}, impulse, "the angular impulse"));
  });
}

void World::wake(Handle body) { simulation_->wake(simulation_->body(body)); }

void World::ignore_pair(Handle a, Handle b, bool is_ignored) {
  RigidBody& first = simulation_->body(a);
  RigidBody& second = simulation_->body(b);
  simulation_->broad_phase.ignore_pair(Simulation::handle_of(first), Simulation::handle_of(second),
                                       is_ignored);
  simulation_->wake(first);
  simulation_->wake(second);
}

void World::set_material(Handle a, Handle b, const std::optional<ContactMaterial>& material) {
  RigidBody& second = simulation_->body(b);
  detail::edit_body(*simulation_, a, [&](RigidBody& first) {
    if (a == b) throw Error(ErrorCode::invalid_argument, "it cannot be a pair with itself");
    const Simulation::PairKey key = std::minmax({a.index(), b.index()});
    if (material) {
      detail::check_material(*material);
      simulation_->materials[key] = *material;
    } else {
      simulation_->materials.erase(key);
    }
    simulation_->renew(first.radius < second.radius ? first : second);
  });
  simulation_->wake(second);
}

const std::vector<ContactEvent>& World::events() const { return simulation_->events; }

std::vector<BodyContact> World::contacts() const {
  std::vector<BodyContact> found;
  for (const detail::ListedPair& listed : simulation_->pairs) {
    const detail::BodyPair& pair = *listed.pair;
    if (!pair.touch.is_touching) continue;
    const RigidBody& a = *simulation_->bodies[pair.a];
    const RigidBody& b = *simulation_->bodies[pair.b];
    if (a.was_placed || b.was_placed) continue;
    for (const detail::ManifoldPoint& point : pair.points) {
      if (point.load.normal == 0 && point.gap > detail::tuning::near * pair.tolerance) continue;
      found.push_back({a.id, b.id,
                       to_vec3(b.frame.center + point.arm_b - (point.gap / 2) * point.normal),
                       to_vec3(point.normal), -point.gap, to_vec3(point.load.force(point.normal))});
    }
  }
  return found;
}

std::optional<BodyHit> World::cast_ray(const Ray& ray, std::uint32_t mask) const {
  const auto first = scene().cast_ray(ray, mask);
  if (!first) return std::nullopt;
  return BodyHit{body_of(*first), first->hit};
}

const Scene& World::scene() const { return simulation_->shown.get(simulation_->bodies); }

World::Handle World::body_of(const Scene::Member& member) const {
  if (!scene().contains(member.handle))
    throw Error(ErrorCode::invalid_argument, "the member was changed, or is not of this world");
  return simulation_->bodies[simulation_->shown.body_of(member.handle)]->id;
}

}  // namespace graze
