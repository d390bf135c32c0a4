// Worlds, and the scene files that describe them.

#include <chrono>

#include "graze/scene_file.hpp"
#include "world_types.hpp"

namespace graze::python {

inline auto names_of(Tag<BodyType> /*type*/) { return std::array{"dynamic", "kinematic", "fixed"}; }
inline auto names_of(Tag<ContactEvent::Type> /*type*/) { return std::array{"begin", "end"}; }
inline auto names_of(Tag<JointType> /*type*/) {
  return std::array{"fixed", "hinge", "slider", "ball", "distance"};
}

/// As in a scene file, limits are `(lower, upper)`.
template <>
struct Convert<JointLimits> {
  static JointLimits read(nb::handle value, const Name& name) {
    const auto ends = python::read<Vec<2>>(value, name);
    return {ends[0], ends[1]};
  }
  static nb::object write(const JointLimits& limits) {
    return nb::make_tuple(limits.lower, limits.upper);
  }
};

GRAZE_RECORD(BodyOptions, "BodyOptions", name, type, pose, velocity, angular_velocity, density,
             mass, center_of_mass, inertia, friction, restitution, linear_damping, angular_damping,
             group, mask, id, force, torque, rolling_friction, spinning_friction, contact_stiffness,
             contact_damping, surface_velocity, is_sensor, allowed_overlap);
GRAZE_RECORD(ContactMaterial, "ContactMaterial", friction, restitution, rolling_friction,
             spinning_friction, stiffness, damping);
GRAZE_RECORD(WorldOptions, "WorldOptions", gravity, sleeping, substeps, allowed_overlap);
GRAZE_RECORD(Drive, "Drive", position, velocity, stiffness, damping, max_force);
GRAZE_RECORD(Follows, "Follows", joint, ratio, offset);
GRAZE_RECORD(JointFrames, "JointFrames", a, b);
GRAZE_RECORD(JointOptions, "JointOptions", name, type, anchor, axis, anchor_b, frames, limits,
             drive, friction, follows, collide, break_force, break_torque, damping, start);
GRAZE_RECORD(JointState, "JointState", position, velocity, force, torque, anchor_a, anchor_b, axis);
GRAZE_RECORD(JointBreak, "JointBreak", joint, name, force, torque);
GRAZE_RECORD(BodyContact, "BodyContact", a, b, point, normal, depth, force);
GRAZE_RECORD(ContactEvent, "ContactEvent", type, a, b, point, normal, impulse);

GRAZE_RECORD(DriveKeyframe, "DriveKeyframe", time, position, velocity, is_ramp);
GRAZE_RECORD(BodyKeyframe, "BodyKeyframe", time, velocity, angular_velocity, is_ramp);
GRAZE_RECORD(SceneFile::Body, "FileBody", shape, options, has_shape, keyframes);
GRAZE_RECORD(SceneFile::Leader, "Leader", joint, ratio, offset);
GRAZE_RECORD(SceneFile::Joint, "FileJoint", a, b, options, follows, keyframes);
GRAZE_RECORD(SceneFile::Pair, "FilePair", a, b, material);
GRAZE_RECORD(SceneFile, "SceneFile", options, time_step, bodies, mesh_paths, joints, pairs);

namespace {

using Body = World::Handle;
using Bodies = const std::optional<std::vector<Body>>&;

void step_worlds(std::vector<World*> worlds, double duration, int steps) {
  using Clock = std::chrono::steady_clock;
  constexpr auto short_run = std::chrono::milliseconds(20);
  constexpr int most_in_a_run = 64;
  Interrupts interrupts;
  // Worlds wait for each other after each run of steps, so runs are as long as Ctrl-C allows.
  for (int run = 1; steps > 0;) {
    const int count = std::min(run, steps);
    const auto start = Clock::now();
    for_each(worlds.size(), [&](std::size_t i) {
      for (int step = 0; step < count; ++step) worlds[i]->step(duration);
    });
    steps -= count;
    run = Clock::now() - start < short_run ? std::min(2 * run, most_in_a_run) : (run + 1) / 2;
    interrupts.check();
  }
}

template <auto Get>
auto get_all(const World& world, Bodies chosen) {
  std::vector<decltype((world.*Get)(Body()))> values;
  for (const Body body : chosen ? *chosen : world.bodies()) values.push_back((world.*Get)(body));
  return values;
}

/// Checks all that it can before it changes anything.
template <auto Set, class Value>
void set_all(World& world, const Many<Value>& values, Bodies chosen) {
  const Many<Body> bodies{chosen ? *chosen : world.bodies(), false, "the list of bodies"};
  const std::size_t count = BatchSize(bodies, values).count();
  const Name name{values.name};
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < count; ++i) {
    [[maybe_unused]] const bool is_fixed = world.type(bodies[i]) == BodyType::fixed;
    if constexpr (std::same_as<Value, Vec3>) {
      if (is_fixed && values[i] != Vec3::Zero()) refuse(name[i], "must be 0 for a fixed body");
      if (is_fixed) continue;
    }
    places.push_back(i);
  }
  for (const std::size_t i : places) (world.*Set)(bodies[i], values[i]);
}

void bind_bodies(const Binder& def) {
  def("add self shape **",
      [](World& world, const std::optional<Shape>& shape, const BodyOptions& options) {
        return shape ? world.add(*shape, options) : world.add(options);
      });
  def("remove_body self body", [](World& world, Body body) { world.remove(body); });
  def("has_body self body", [](const World& world, Body body) { return world.contains(body); });
  def("size self", &World::size);
  def("bodies self", [](const World& world) { return world.bodies(); });
  def("has_shape self body", &World::has_shape);
  def("shape self body", &World::shape);
  def("name self body", &World::name);
  def("id self body", &World::id);
  def("type self body", &World::type);
  def("body_options self body", [](const World& world, Body body) { return world.options(body); });
  def("mass_properties self body", &World::mass_properties);
  def("pose self body", &World::pose);
  def("velocity self body", &World::velocity);
  def("angular_velocity self body", &World::angular_velocity);
  def("is_asleep self body", &World::is_asleep);
  def("poses self bodies", get_all<&World::pose>);
  def("velocities self bodies", get_all<&World::velocity>);
  def("angular_velocities self bodies", get_all<&World::angular_velocity>);

  def("set_type self body type", &World::set_type);
  def("set_shape self body shape", &World::set_shape);
  def("set_friction self body friction", &World::set_friction);
  def("set_body_options self body **", [](World& world, Body body, const BodyOptions& options) {
    world.set_options(body, options);
  });
  def("set_pose self body pose", &World::set_pose);
  def("set_velocity self body velocity", &World::set_velocity);
  def("set_angular_velocity self body angular_velocity", &World::set_angular_velocity);
  def("set_poses self poses bodies", set_all<&World::set_pose, Pose>);
  def("set_velocities self velocities bodies", set_all<&World::set_velocity, Vec3>);
  def("set_angular_velocities self angular_velocities bodies",
      set_all<&World::set_angular_velocity, Vec3>);
  def("apply_force self body force point",
      [](World& world, Body body, const Vec3& force, const std::optional<Vec3>& point) {
        world.apply_force(body, force, point);
      });
  def("apply_torque self body torque", &World::apply_torque);
  def("apply_impulse self body impulse point", &World::apply_impulse);
  def("apply_angular_impulse self body impulse", &World::apply_angular_impulse);
  def("wake self body", &World::wake);
  def("ignore_pair self a b is_ignored", &World::ignore_pair);
  def("set_material self a b material", &World::set_material);
}

void bind_joints(const Binder& def) {
  using Joint = JointHandle;
  def("add_joint self a b **", &World::add_joint);
  def("remove_joint self joint", [](World& world, Joint joint) { world.remove(joint); });
  def("has_joint self joint",
      [](const World& world, Joint joint) { return world.contains(joint); });
  def("joints self", &World::joints);
  def("joint_options self joint", [](const World& w, Joint joint) { return w.options(joint); });
  def("joint_bodies self joint", [](const World& w, Joint joint) { return w.bodies(joint); });
  def("state self joint", &World::state);
  def("set_drive self joint drive", &World::set_drive);
  def("set_target self joint position velocity", &World::set_target);
  def("set_limits self joint limits", &World::set_limits);
  def("set_follows self joint follows", &World::set_follows);
  def("apply_joint_force self joint force",
      [](World& world, Joint joint, double force) { world.apply_force(joint, force); });
  def("broken_joints self", &World::broken_joints);
}

auto cast_world_rays(const World& world, const Many<Vec3>& origins, const Many<Vec3>& directions,
                     const Many<double>& lengths, std::uint32_t mask) {
  const Rays rays(origins, directions, lengths);
  Many<std::optional<Body>> bodies{{}, rays.size.is_single()};
  bodies.items.resize(rays.items.size());
  auto hits = rays.size.map([&](std::size_t i) -> std::optional<RayHit> {
    const auto found = world.cast_ray(rays.items[i], mask);
    if (!found) return std::nullopt;
    bodies.items[i] = found->body;
    return found->hit;
  });
  return std::pair(std::move(bodies), std::move(hits));
}

}  // namespace

void bind_world(nb::module_& module) {
  Convert<Body>::bind(module, "BodyHandle", "Names a body of a World and of its later copies.");
  Convert<JointHandle>::bind(module, "JointHandle",
                             "Names a joint of a World and of its later copies.");
  const Binder def(module, "world_");
  def("new **", [](const WorldOptions& options) { return World(options); });
  def("copy self", [](const World& world) { return world; });
  def("step worlds duration steps", step_worlds);
  def("time self", &World::time);
  def("options self", [](const World& world) { return world.options(); });
  def("set_options self **",
      [](World& world, const WorldOptions& options) { world.set_options(options); });
  def("events self", &World::events);
  def("contacts self", &World::contacts);
  def("contact_points self", [](const World& world) {
    std::vector<Vec3> points;
    for (const BodyContact& contact : world.contacts()) points.push_back(contact.point);
    return points;
  });
  def("cast_ray self origin direction max_distance mask", cast_world_rays);
  def("scene self", &World::scene);
  def("body_of self body id", [](const World& world, Scene::Handle body, std::uint64_t id) {
    return world.body_of({body, id});
  });
  bind_bodies(def);
  bind_joints(def);

  const Binder files(module, "");
  files("load_scene path", load_scene);
  files("parse_scene text folder", parse_scene);
  files("save_scene path scene", save_scene);
  files("make_world scene", make_world);
  files("make_scene scene", make_scene);
  files("apply_keyframes scene world duration", apply_keyframes);
  files("rotations_of_quaternions quaternion", [](const std::vector<Vec<4>>& quaternions) {
    std::vector<StoredPose> poses;
    poses.reserve(quaternions.size());
    for (const Vec<4>& q : quaternions)
      poses.emplace_back(rotation_of_quaternion(q[0], q[1], q[2], q[3]));
    return poses;
  });
  files("quaternions_of_poses poses", [](const std::vector<Pose>& poses) {
    std::vector<Vec<4>> turns;  // With w last.
    turns.reserve(poses.size());
    for (const Pose& pose : poses) turns.emplace_back(Eigen::Quaterniond(pose.linear()).coeffs());
    return turns;
  });
}

}  // namespace graze::python
