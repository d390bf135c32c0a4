#include "graze/world.hpp"

#include "base/public_types.hpp"
#include "dynamics/simulation.hpp"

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
    blame(body.name, &body, error);
  }
  simulation.wake(body);
}

void set_part_of_velocity(Simulation& simulation, World::Handle id, Point Velocity::*part,
                          const Vec3& value, const char* what) {
  edit_body(simulation, id, [&](RigidBody& body) {
    if (body.type == BodyType::fixed)
      throw Error(ErrorCode::invalid_argument, "it is static, so it can have no velocity");
    body.velocity.*part = checked_vector(value, what);
  });
}

/// A force or an impulse, and its moment about the centre of mass.
struct Load {
  Load(const RigidBody& body, const Vec3& amount, const std::optional<Vec3>& point,
       const Vec3& moment, const char* what)
      : linear(checked_vector(amount, what)), angular(checked_vector(moment, what)) {
    if (!body.is_dynamic())
      throw Error(ErrorCode::invalid_argument,
                  std::string("it is not dynamic, so ") + what + " cannot act on it");
    if (point) angular = cross(checked_vector(*point, "the point") - body.transform.center, linear);
  }

  Point linear, angular;
};

void add_force(RigidBody& body, const Load& load) {
  body.force = body.force + load.linear;
  body.torque = body.torque + load.angular;
}

void add_impulse(RigidBody& body, const Load& load) {
  const Point linear = body.velocity.linear + body.inverse_mass * load.linear;
  const Point angular = body.velocity.angular + times(body.inverse_inertia, load.angular);
  body.velocity = {checked_vector(to_vec3(linear), "the velocity after the impulse"),
                   checked_vector(to_vec3(angular), "the angular velocity after the impulse")};
}

}  // namespace
}  // namespace detail

using detail::Load;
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
  simulation_->options = options;
  for (auto& body : simulation_->bodies) {
    if (body) simulation_->wake(*body);
  }
}

World::Handle World::add(const Shape& shape, const BodyOptions& options) {
  try {
    return simulation_->add(RigidBody(shape, options), options.group, options.mask);
  } catch (const Error& error) {
    detail::blame(options.name, nullptr, error);
  }
}

void World::remove(Handle body) { simulation_->remove(simulation_->body(body)); }
bool World::contains(Handle body) const { return simulation_->contains(body); }
std::size_t World::size() const { return simulation_->scene.size(); }

std::vector<World::Handle> World::bodies() const {
  std::vector<World::Handle> ids;
  for (const auto& body : simulation_->bodies) {
    if (body) ids.push_back(body->id);
  }
  return ids;
}

Shape World::shape(Handle body) const { return simulation_->body(body).given_shape; }
std::string World::name(Handle body) const { return simulation_->body(body).name; }
std::uint64_t World::id(Handle body) const { return simulation_->body(body).user_id; }
BodyType World::type(Handle body) const { return simulation_->body(body).type; }
MassProperties World::mass_properties(Handle body) const { return simulation_->body(body).mass; }
StoredPose World::pose(Handle body) const { return simulation_->body(body).pose(); }
Vec3 World::velocity(Handle body) const { return to_vec3(simulation_->body(body).velocity.linear); }
Vec3 World::angular_velocity(Handle body) const {
  return to_vec3(simulation_->body(body).velocity.angular);
}
bool World::is_asleep(Handle body) const {
  const RigidBody& found = simulation_->body(body);
  return found.is_dynamic() && !found.is_active;
}

void World::set_pose(Handle body, const Pose& pose) {
  detail::edit_body(*simulation_, body, [&](RigidBody& moved) {
    moved.place(pose);
    simulation_->disturb(moved);
    simulation_->show(moved);
    simulation_->are_pairs_listed = false;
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
    add_force(pushed, Load(pushed, force, point, Vec3::Zero(), "the force"));
  });
}

void World::apply_torque(Handle body, const Vec3& torque) {
  detail::edit_body(*simulation_, body, [&](RigidBody& pushed) {
    add_force(pushed, Load(pushed, Vec3::Zero(), {}, torque, "the torque"));
  });
}

void World::apply_impulse(Handle body, const Vec3& impulse, const std::optional<Vec3>& point) {
  detail::edit_body(*simulation_, body, [&](RigidBody& pushed) {
    add_impulse(pushed, Load(pushed, impulse, point, Vec3::Zero(), "the impulse"));
  });
}

void World::apply_angular_impulse(Handle body, const Vec3& impulse) {
  detail::edit_body(*simulation_, body, [&](RigidBody& pushed) {
    add_impulse(pushed, Load(pushed, Vec3::Zero(), {}, impulse, "the angular impulse"));
  });
}

void World::wake(Handle body) { simulation_->wake(simulation_->body(body)); }

void World::ignore_pair(Handle a, Handle b, bool is_ignored) {
  RigidBody& first = simulation_->body(a);
  RigidBody& second = simulation_->body(b);
  simulation_->scene.ignore_pair(Simulation::handle_of(first), Simulation::handle_of(second),
                                 is_ignored);
  simulation_->are_pairs_listed = false;
  simulation_->wake(first);
  simulation_->wake(second);
}

const std::vector<ContactEvent>& World::events() const { return simulation_->events; }

std::vector<BodyContact> World::contacts() const {
  std::vector<BodyContact> found;
  for (const detail::BodyPair& pair : simulation_->pairs) {
    if (!pair.is_touching) continue;
    const RigidBody& a = *simulation_->bodies[pair.a];
    const RigidBody& b = *simulation_->bodies[pair.b];
    if (a.was_placed || b.was_placed) continue;
    for (const detail::PairPoint& point : pair.points) {
      using namespace detail;
      if (!point.is_near) continue;
      found.push_back({a.id, b.id, to_vec3(b.transform.center + point.arm_b), to_vec3(point.normal),
                       -point.gap,
                       to_vec3(point.normal_force * point.normal + point.friction_force)});
    }
  }
  return found;
}

std::optional<BodyHit> World::cast_ray(const Ray& ray, std::uint32_t mask) const {
  const auto first = simulation_->scene.cast_ray(ray, mask);
  if (!first) return std::nullopt;
  return BodyHit{simulation_->bodies[first->handle.index()]->id, first->hit};
}

}  // namespace graze
