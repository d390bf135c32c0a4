#include "io/robot/urdf.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <tuple>

#include "graze/io.hpp"
#include "io/robot/link_mesh.hpp"
#include "io/robot/mesh_finder.hpp"
#include "io/robot/urdf_layout.hpp"
#include "io/robot/urdf_model.hpp"
#include "robot/model/faults.hpp"

namespace graze::detail {
namespace {

using robot::named;

// A link, its collision, their geometry, and its box.
constexpr int urdf_depth = 4;

bool needs_xacro(pugi::xml_node element, int depth) {
  const std::string_view name = element.name();
  if (name.starts_with("xacro:")) return name != "xacro:property" && name != "xacro:macro";
  // Simulators have substitutions of their own.
  if (name == "gazebo" || name == "ros2_control" || name == "visual" || depth > urdf_depth)
    return false;
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view value = attribute.value();
    if (value.find("${") != std::string_view::npos || value.find("$(") != std::string_view::npos)
      return true;
  }
  return !element.find_child([&](pugi::xml_node child) { return needs_xacro(child, depth + 1); })
              .empty();
}

/// Copies elements and attributes alone, and no deeper than a URDF goes.
pugi::xml_node append_plain(pugi::xml_node parent, pugi::xml_node element, int depth) {
  pugi::xml_node copy = parent.append_child(element.name());
  for (const pugi::xml_attribute attribute : element.attributes()) copy.append_copy(attribute);
  for (const pugi::xml_node child : element) {
    if (child.type() == pugi::node_element && depth < urdf_depth)
      append_plain(copy, child, depth + 1);
  }
  return copy;
}

void fill_with_zeros(pugi::xml_node element, std::initializer_list<const char*> attributes) {
  for (const char* name : attributes) {
    if (!element.attribute(name)) element.append_attribute(name) = "0";
  }
}

pugi::xml_node own_child(pugi::xml_node parent, const char* name) {
  return parent.child(name) ? parent.child(name) : parent.append_child(name);
}

Vec3 vector_of(const urdf::Vector3& v) { return {v.x, v.y, v.z}; }

StoredPose pose_of_origin(const urdf::Pose& origin) {
  StoredPose pose = StoredPose::Identity();
  const urdf::Rotation& turn = origin.rotation;
  pose.linear() = rotation_of_quaternion(turn.w, turn.x, turn.y, turn.z);
  pose.translation() = vector_of(origin.position);
  return pose;
}

/// Exporters write 0 or -1 for a limit that they do not know.
double limit_or_none(double limit) { return limit > 0 ? limit : infinity; }

class UrdfReader {
 public:
  UrdfReader(const std::filesystem::path& folder, const RobotFileOptions& options)
      : finder_(folder, options.packages), takes_visuals_(options.visual) {}

  RobotDescription read(const XmlFile& file) {
    const std::shared_ptr<urdf::ModelInterface> model = urdf_model_of(plain_text(file));
    made_.name = file.root().attribute("name").value();
    for (const pugi::xml_node element : file.root().children("link")) {
      const urdf::Link& link = *model->getLink(element.attribute("name").value());
      with_place([&] { return named("link", link.name); }, [&] { add_link(link); });
      RobotLink& made = made_.links.back();
      made.is_only_visual = made.shapes.empty() && !element.child("visual").empty();
    }
    if (std::ranges::any_of(made_.links, &RobotLink::is_only_visual) &&
        std::ranges::all_of(made_.links,
                            [](const RobotLink& link) { return link.shapes.empty(); })) {
      refuse(
          "it has visual shapes and no collision shapes, so it would meet nothing. Ask for the "
          "visual ones, with --visual or the option `visual`");
    }
    for (const pugi::xml_node element : file.root().children("joint"))
      add_joint(*model->getJoint(element.attribute("name").value()),
                !element.child("axis").empty());
    return std::move(made_);
  }

 private:
  /// What urdfdom is given: the links and joints, with only the shapes that are wanted, so that a
  /// fault in a material or a visual mesh does no harm.
  std::string plain_text(const XmlFile& file) {
    pugi::xml_document plain;
    pugi::xml_node root = plain.append_child("robot");
    root.append_attribute("name") = "robot";
    std::size_t link_count = 0;
    for (const pugi::xml_node link : file.root().children("link")) {
      if (++link_count > max_links)
        refuse("it has over " + std::to_string(max_links) + " links", ErrorCode::limit_exceeded);
      file.at(link, [&] { prepare_link(append_plain(root, link, 1)); });
    }
    if (link_count == 0) refuse("it has no link");
    for (const pugi::xml_node joint : file.root().children("joint"))
      file.at(joint, [&] { prepare_joint(append_plain(root, joint, 1)); });
    std::ostringstream text;
    plain.save(text, "", pugi::format_raw | pugi::format_no_declaration);
    return text.str();
  }

  static void refuse_quaternion(pugi::xml_node owner) {
    if (owner.child("origin").attribute("quat_xyzw"))
      refuse("an origin has quat_xyzw, which is not in URDF 1.0: give rpy", ErrorCode::unsupported);
  }

  void prepare_link(pugi::xml_node link) {
    const std::string name = link.attribute("name").value();
    if (name.empty()) refuse("a link has no name");
    const bool is_visual = takes_visuals_ && link.child("visual");
    while (link.remove_child(is_visual ? "collision" : "visual")) {
    }
    for (pugi::xml_node element : link) {
      if (name_of(element) == "visual") element.set_name("collision");
      refuse_quaternion(element);
    }
    std::size_t index = 0;
    for (const pugi::xml_node collision : link.children("collision")) {
      pugi::xml_node geometry = collision.child("geometry").first_child();
      // Bullet and Drake have capsules, which take a cylinder's numbers.
      if (name_of(geometry) == "capsule") {
        geometry.set_name("cylinder");
        capsules_.emplace(name, index);
      }
      ++index;
    }
    if (const pugi::xml_node inertial = link.child("inertial")) {
      fill_with_zeros(own_child(inertial, "mass"), {"value"});
      fill_with_zeros(own_child(inertial, "inertia"), {"ixx", "ixy", "ixz", "iyy", "iyz", "izz"});
    }
  }

  static void prepare_joint(pugi::xml_node joint) {
    static const std::set<std::string_view> types{"fixed",     "revolute", "continuous",
                                                  "prismatic", "planar",   "floating"};
    const std::string_view type = joint.attribute("type").value();
    if (!types.contains(type)) {
      refuse(named("joint", joint.attribute("name").value()) + " has the type " + excerpt(type) +
                 ", which standard URDF lacks",
             ErrorCode::unsupported);
    }
    refuse_quaternion(joint);
    for (const char* unused : {"safety_controller", "calibration"}) joint.remove_child(unused);
    if (joint.child("limit")) fill_with_zeros(joint.child("limit"), {"effort", "velocity"});
    if (joint.child("dynamics")) fill_with_zeros(joint.child("dynamics"), {"damping"});
  }

  void add_link(const urdf::Link& link) {
    RobotLink& made = made_.links.emplace_back(RobotLink{link.name});
    for (const urdf::CollisionSharedPtr& collision : link.collision_array) {
      const bool is_capsule = capsules_.contains({link.name, made.shapes.size()});
      made.shapes.push_back(
          {shape_of(*collision->geometry, is_capsule), pose_of_origin(collision->origin)});
    }
    if (!link.inertial) return;
    const urdf::Inertial& given = *link.inertial;
    const StoredPose frame = pose_of_origin(given.origin);
    const Eigen::Matrix3d inertia{{given.ixx, given.ixy, given.ixz},
                                  {given.ixy, given.iyy, given.iyz},
                                  {given.ixz, given.iyz, given.izz}};
    made.inertial = {given.mass, frame.translation(),
                     frame.linear() * inertia * frame.linear().transpose()};
  }

  Shape shape_of(const urdf::Geometry& geometry, bool is_capsule) {
    if (const auto* sphere = dynamic_cast<const urdf::Sphere*>(&geometry))
      return Sphere(sphere->radius);
    if (const auto* box = dynamic_cast<const urdf::Box*>(&geometry))
      return Box(vector_of(box->dim));
    if (const auto* round = dynamic_cast<const urdf::Cylinder*>(&geometry)) {
      if (is_capsule) return Capsule(round->radius, round->length);
      return Cylinder(round->radius, round->length);
    }
    const auto* mesh = dynamic_cast<const urdf::Mesh*>(&geometry);
    if (mesh == nullptr) refuse("its geometry is of an unknown type", ErrorCode::unsupported);
    return with_place([&] { return named("mesh", mesh->filename); },
                      [&] { return model_of(finder_.find(mesh->filename), mesh->scale); });
  }

  Shape model_of(const std::filesystem::path& path, const urdf::Vector3& scale) {
    const std::tuple key(path, scale.x, scale.y, scale.z);
    if (const auto known = models_.find(key); known != models_.end()) return known->second;
    const TriangleMesh mesh = mended_link_mesh(load_mesh(path));
    made_.files.push_back(path.string());
    const Model model(mesh, {.solid = summarize(mesh).has_inside, .scale = vector_of(scale)});
    return models_.emplace(key, model).first->second;
  }

  void add_joint(const urdf::Joint& joint, bool has_axis) {
    static const std::map<int, RobotJointType> types{
        {urdf::Joint::FIXED, RobotJointType::fixed},
        {urdf::Joint::REVOLUTE, RobotJointType::revolute},
        {urdf::Joint::CONTINUOUS, RobotJointType::continuous},
        {urdf::Joint::PRISMATIC, RobotJointType::prismatic},
        {urdf::Joint::PLANAR, RobotJointType::planar},
        {urdf::Joint::FLOATING, RobotJointType::floating}};
    RobotJoint& made = made_.joints.emplace_back(
        RobotJoint{joint.name, types.at(joint.type), joint.parent_link_name, joint.child_link_name,
                   pose_of_origin(joint.parent_to_joint_origin_transform), vector_of(joint.axis)});
    // ROS moves a planar joint across z, and not across the x axis that URDF fills in.
    if (made.type == RobotJointType::planar && !has_axis) made.axis = Vec3::UnitZ();
    if (joint.limits) {
      // Bullet's files reverse the limits of a joint that has none.
      if (joint.limits->lower <= joint.limits->upper)
        std::tie(made.lower, made.upper) = std::pair(joint.limits->lower, joint.limits->upper);
      made.max_effort = limit_or_none(joint.limits->effort);
      made.max_velocity = limit_or_none(joint.limits->velocity);
    }
    if (joint.dynamics) {
      made.damping = std::max(joint.dynamics->damping, 0.0);
      made.friction = std::max(joint.dynamics->friction, 0.0);
    }
    if (joint.mimic)
      made.mimic = {joint.mimic->joint_name, joint.mimic->multiplier, joint.mimic->offset};
  }

  MeshFinder finder_;
  bool takes_visuals_;
  std::set<std::pair<std::string, std::size_t>> capsules_;  // A link, and which of its shapes.
  std::map<std::tuple<std::filesystem::path, double, double, double>, Shape> models_;
  RobotDescription made_;
};

}  // namespace

void refuse_xacro(const XmlFile& file) {
  if (needs_xacro(file.root(), 0)) {
    refuse(
        "it is written in xacro. Expand it first, with `xacro FILE > OUTPUT`: ROS has that "
        "program, and so does `pip install xacro`",
        ErrorCode::unsupported);
  }
}

RobotDescription read_urdf(std::string_view bytes, const std::filesystem::path& folder,
                           const RobotFileOptions& options) {
  const XmlFile file(bytes, "robot");
  refuse_xacro(file);
  check_urdf_layout(file, options.visual);
  return UrdfReader(folder, options).read(file);
}

}  // namespace graze::detail
