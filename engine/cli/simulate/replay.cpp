#include "simulate/replay.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "common/display_mesh.hpp"
#include "common/output.hpp"
#include "common/page.hpp"
#include "graze/bounds.hpp"

namespace graze::cli {
namespace {

constexpr std::size_t most_replay_bytes = 6 << 20;

/// However many bodies there are, thinning leaves half as many frames as this.
constexpr std::size_t frames_worth_any_size = 120;

std::int16_t fixed_point(double fraction) {
  return static_cast<std::int16_t>(std::lround(32767 * std::clamp(fraction, -1.0, 1.0)));
}

/// Each shape that a body uses becomes one mesh, but a half-space one for each body.
void add_meshes_and_bodies(const SceneFile& scene, const Aabb<3>& bounds, Json& data) {
  Json meshes = Json::array(), bodies = Json::array();
  std::map<const void*, std::size_t> mesh_of_shape;
  for (const SceneFile::Body& entry : scene.bodies) {
    const Shape& shape = entry.shape;
    const BodyOptions& body = entry.options;
    std::size_t mesh = meshes.size();
    if (is_bounded(shape)) {
      mesh = mesh_of_shape.emplace(shape.identity(), mesh).first->second;
    }
    if (mesh == meshes.size()) meshes.push_back(mesh_json(display_mesh(shape, body.pose, bounds)));
    bodies.push_back({{"mesh", mesh},
                      {"pose", matrix_json(body.pose)},
                      {"is_static", body.type == BodyType::fixed},
                      {"is_dynamic", body.type == BodyType::dynamic},
                      {"is_sensor", body.is_sensor}});
  }
  data["meshes"] = std::move(meshes);
  data["bodies"] = std::move(bodies);
}

/// What does not change of each joint. Its anchors and its axis are in its bodies' frames.
Json joint_places(const SceneRun& run) {
  Json joints = Json::array();
  for (const JointHandle handle : run.world().joints()) {
    const SceneFile::Joint& joint = run.scene().joints[handle.index()];
    const JointOptions options = run.world().options(handle);
    const JointFrames frames = options.frames.value_or(JointFrames{});
    Json& entry = joints.emplace_back(Json{{"name", options.name},
                                           {"b", joint.b},
                                           {"anchor_a", json_of(frames.a.translation())},
                                           {"anchor_b", json_of(frames.b.translation())}});
    if (joint.a) entry["a"] = *joint.a;
    if (options.type == JointType::hinge || options.type == JointType::slider) {
      entry["axis"] = json_of(frames.a.linear().col(2));
    }
    if (has_position(options.type)) {
      entry["measure"] = options.type == JointType::hinge ? "Angle, in radians" : "Position";
    }
  }
  return joints;
}

}  // namespace

std::size_t Replay::Frame::bytes() const {
  return sizeof(Frame) + sizeof(float) * shifts.size() + sizeof(double) * joints.size() +
         sizeof(std::int16_t) * (turns.size() + contacts.size());
}

Replay::Replay(const SceneRun& run, std::size_t last_step)
    : run_(run), last_step_(last_step), joints_(joint_places(run)) {
  for (const SceneFile::Body& body : run.scene().bodies) {
    if (is_bounded(body.shape)) {
      const Aabb3 box = bounding_box(body.shape, body.options.pose);
      bounds_.extend(box.min()).extend(box.max());
    }
  }
  if (bounds_.sizes().maxCoeff() > 0) unit_ = bounds_.sizes().maxCoeff();
  record();
}

void Replay::record() {
  if (!is_kept(run_.steps())) return;
  Frame& frame = frames_.emplace_back();
  frame.step = run_.steps();
  add_poses(frame);
  add_contacts(frame);
  add_joints(frame);
  bytes_ += frame.bytes();
  if (bytes_ <= most_replay_bytes || frames_.size() <= frames_worth_any_size) return;

  stride_ *= 2;
  std::erase_if(frames_, [this](const Frame& old) { return !is_kept(old.step); });
  bytes_ = 0;
  for (const Frame& kept : frames_) bytes_ += kept.bytes();
}

void Replay::add_poses(Frame& frame) {
  constexpr double largest = std::numeric_limits<float>::max();
  for (std::size_t i = 0; i < run_.bodies().size(); ++i) {
    const BodyOptions& start = run_.scene().bodies[i].options;
    if (start.type == BodyType::fixed) continue;
    const StoredPose pose = run_.world().pose(run_.bodies()[i]);
    bounds_.extend(Vec3(pose.translation()));
    for (const double shift : Vec3(pose.translation() - start.pose.translation())) {
      frame.shifts.push_back(static_cast<float>(std::clamp(shift / unit_, -largest, largest)));
    }
    const Eigen::Quaterniond turn(pose.linear());
    for (const double part : turn.coeffs()) frame.turns.push_back(fixed_point(part));
  }
}

void Replay::add_contacts(Frame& frame) const {
  const std::vector<BodyContact> contacts = run_.world().contacts();
  if (contacts.empty()) return;
  Bounds around;
  for (const BodyContact& contact : contacts) around.extend(contact.point);
  frame.contact_center = around.center();
  frame.contact_reach = around.sizes().maxCoeff() / 2;
  const double reach = frame.contact_reach > 0 ? frame.contact_reach : 1;
  for (const BodyContact& contact : contacts) {
    for (const double offset : Vec3(contact.point - frame.contact_center)) {
      frame.contacts.push_back(fixed_point(offset / reach));
    }
  }
}

void Replay::add_joints(Frame& frame) const {
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    const JointState state = run_.joint_state(i).value_or(JointState{});
    frame.joints.insert(frame.joints.end(),
                        {state.position, state.force.stableNorm(), state.torque.stableNorm()});
  }
}

std::string Replay::page() const {
  Json frames = Json::array();
  for (const Frame& frame : frames_) {
    frames.push_back({frame.step, packed(frame.shifts), packed(frame.turns), packed(frame.contacts),
                      json_of(frame.contact_center), frame.contact_reach, packed(frame.joints)});
  }
  Json data{{"name", printable(run_.path())},
            {"census", run_.census()},
            {"time_step", run_.scene().time_step},
            {"gravity", json_of(run_.world().options().gravity)},
            {"stride", stride_},
            {"unit", unit_}};
  add_meshes_and_bodies(run_.scene(), Aabb<3>(bounds_), data);
  data["joints"] = joints_;
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    if (const auto& broken = run_.breaks()[i]) data["joints"][i]["broken_step"] = broken->step;
  }
  data["frames"] = std::move(frames);
  return render_page("simulate", data);
}

}  // namespace graze::cli
