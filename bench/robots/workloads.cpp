#include "robots/workloads.hpp"

#include <nlohmann/json.hpp>
#include <numbers>
#include <random>
#include <sstream>

#include "graze/io.hpp"
#include "graze/tessellate.hpp"
#include "harness/program.hpp"
#include "robots/checkers.hpp"
#include "workloads/stored.hpp"

namespace graze::bench {
namespace {

using ObstacleList = std::vector<StoredObstacle>;

constexpr std::size_t robot_query_count = 28'000;

/// Each joint is stored after the one that carries it, and the variables are in that order too.
void store_joints(const Robot& robot, std::vector<std::size_t>& links, StoredRobot& made) {
  std::map<std::string, std::uint32_t> variables;
  std::vector<const RobotJoint*> joints;
  for (std::uint32_t parent = 0; parent < links.size(); ++parent) {
    for (const RobotJoint& joint : robot.joints()) {
      if (robot.link_index(joint.parent) != links[parent]) continue;
      links.push_back(robot.link_index(joint.child));
      joints.push_back(&joint);
      StoredJoint& entry = made.joints.emplace_back(StoredJoint{parent, stored(joint.origin)});
      if (joint.type == RobotJointType::fixed) continue;
      const bool slides = joint.type == RobotJointType::prismatic;
      entry.motion = slides ? StoredJoint::Motion::slides : StoredJoint::Motion::turns;
      entry.axis = {joint.axis.x(), joint.axis.y(), joint.axis.z()};
      if (joint.mimic) continue;
      entry.variable = variables[joint.name] = static_cast<std::uint32_t>(made.lower.size());
      made.lower.push_back(std::isfinite(joint.lower) ? joint.lower : -std::numbers::pi);
      made.upper.push_back(std::isfinite(joint.upper) ? joint.upper : std::numbers::pi);
    }
  }
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (!joints[i]->mimic || joints[i]->type == RobotJointType::fixed) continue;
    StoredJoint& entry = made.joints[i];
    entry.is_mimic = true;
    entry.variable = variables.at(joints[i]->mimic->joint);
    entry.ratio = joints[i]->mimic->multiplier;
    entry.offset = joints[i]->mimic->offset;
  }
}

/// Gives each scene its share of `count` queries: configurations, free ones, or free edges of
/// length 1, as the kind says.
Workload with_queries(Workload workload, WorkloadKind kind, std::size_t count, std::uint64_t seed) {
  StoredRobot& robot = workload.robot;
  const std::size_t width = robot.lower.size();
  const bool has_edges = kind == WorkloadKind::robot_edges;
  workload.kind = kind;
  if (kind != WorkloadKind::robot) workload.name += has_edges ? "-edges" : "-near";
  robot.query_width = has_edges ? 2 * width : width;
  robot.queries_per_scene = count / robot.scenes.size();
  workload.query_count = robot.queries_per_scene * robot.scenes.size();
  std::mt19937_64 engine(seed);
  for (const RobotChecker& checker : Checkers(workload)) {
    for (std::size_t kept = 0; kept < robot.queries_per_scene;) {
      Eigen::VectorXd from(width), way(width);
      for (Eigen::Index i = 0; i < from.size(); ++i) {
        from[i] = std::uniform_real_distribution(robot.lower[i], robot.upper[i])(engine);
        way[i] = std::uniform_real_distribution(robot.lower[i], robot.upper[i])(engine) - from[i];
      }
      const Eigen::VectorXd to = from + way.normalized();
      if (kind != WorkloadKind::robot && !checker.is_free(from)) continue;
      if (has_edges && (way.norm() < 1 || !checker.is_free(from, to))) continue;
      robot.queries.insert(robot.queries.end(), from.begin(), from.end());
      if (has_edges) robot.queries.insert(robot.queries.end(), to.begin(), to.end());
      ++kept;
    }
  }
  return workload;
}

/// In metres: a table with the robot's base on it, a shelf, a post, a lamp and a few things.
Workload in_workshop(Workload workload) {
  const auto at = [](const Shape& shape, double x, double y, double z, double turn = 0) {
    const Pose pose(Eigen::Translation3d(x, y, z) * Eigen::AngleAxisd(turn, Vec3::UnitZ()));
    return StoredObstacle{stored_primitive(shape), stored(pose)};
  };
  workload.robot.scenes = {
      {at(Box(2, 2, 0.05), 0, 0, -0.025), at(Box(0.3, 0.8, 0.02), 0.7, 0, 0.35),
       at(Box(0.3, 0.8, 0.02), 0.7, 0, 0.75), at(Box(0.3, 0.02, 0.76), 0.7, 0.41, 0.38),
       at(Box(0.3, 0.02, 0.76), 0.7, -0.41, 0.38), at(Box(0.1, 0.2, 0.15), 0.65, 0.1, 0.435, 0.4),
       at(Box(0.3, 0.2, 0.25), -0.1, -0.55, 0.125, 0.7), at(Cylinder(0.04, 1.2), -0.45, 0.4, 0.6),
       at(Cylinder(0.05, 0.25), 0.2, 0.5, 0.125), at(Cylinder(0.12, 0.2), -0.3, -0.35, 0.95)}};
  workload.robot.clearance = 0.02;
  workload.robot.checks_base = false;
  return workload;
}

/// The scenes of a file of planning problems, with their starts and goals as the queries.
Workload in_problems(Workload workload, const std::filesystem::path& file) {
  StoredRobot& robot = workload.robot;
  robot.scenes.clear();
  std::istringstream lines(read_file(file));
  for (std::string line; std::getline(lines, line);) {
    const auto problem = nlohmann::ordered_json::parse(line);
    ObstacleList& obstacles = robot.scenes.emplace_back();
    for (const SceneFile::Body& body : parse_scene(problem.at("scene").dump()).bodies)
      obstacles.push_back({stored_primitive(body.shape), stored(body.options.pose)});
    for (const char* end : {"start", "goal"}) {
      for (const auto& position : problem.at(end)) robot.queries.push_back(position);
    }
  }
  workload.kind = WorkloadKind::robot_plans;
  workload.name += "-plans";
  workload.query_count = robot.scenes.size();
  return workload;
}

template <class Replace>
Robot with_shapes(const Robot& robot, const Replace& replace) {
  RobotDescription made = robot.description();
  for (RobotLink& link : made.links) {
    for (Compound::Part& part : link.shapes) part.shape = replace(link.name, part.shape);
  }
  return Robot(made);
}

}  // namespace

Workload stored_robot(const std::string& name, const Robot& robot) {
  Workload workload{WorkloadKind::robot, name, {}, {}, {}};
  StoredRobot& made = workload.robot;
  std::vector<std::size_t> links{robot.root()};
  store_joints(robot, links, made);
  for (std::uint32_t a = 0; a < links.size(); ++a) {
    for (const auto& [shape, pose] : robot.links()[links[a]].shapes) {
      StoredPart& part = made.parts.emplace_back(StoredPart{a, stored(pose)});
      if (const auto* model = shape.get_if<Model>()) {
        part.mesh = static_cast<std::uint32_t>(workload.meshes.size());
        workload.meshes.push_back(stored(model->mesh()));
      } else if (shape.type() == ShapeType::convex_hull) {
        part.solid = {SolidType::hull, {}, stored(tessellate(shape))};
      } else {
        part.solid = stored_primitive(shape);
      }
    }
    for (std::uint32_t b = a + 1; b < links.size(); ++b) {
      if (robot.is_pair(links[a], links[b])) made.pairs.push_back({a, b});
    }
  }
  made.scenes.resize(1);
  return workload;
}

std::vector<Workload> robot_workloads(const std::filesystem::path& robots,
                                      const std::filesystem::path& visual_meshes,
                                      std::uint64_t seed) {
  const std::filesystem::path problems = robots / "panda_problems";
  if (!exists(problems)) {
    say_skipped("Each robot", problems);
    return {};
  }
  std::vector<Workload> all;
  const auto add = [&](const Workload& workload) {
    all.push_back(with_queries(workload, WorkloadKind::robot, robot_query_count, seed));
  };
  const auto add_each_kind = [&](const Workload& workload) {
    add(workload);
    for (const WorkloadKind kind : {WorkloadKind::robot_distances, WorkloadKind::robot_edges})
      all.push_back(with_queries(workload, kind, robot_query_count / 10, seed));
  };

  const RobotFileOptions semantics{.srdf = problems / "panda.srdf"};
  const Robot panda = load_robot(problems / "panda.urdf", semantics);
  all.push_back(in_problems(stored_robot("panda-problems", panda), problems / "problems.jsonl"));
  const auto among_problems = [&](const std::string& name, const Robot& robot) {
    Workload workload = stored_robot(name, robot);
    workload.robot.scenes = all[0].robot.scenes;
    return workload;
  };
  add_each_kind(among_problems("panda-problems", panda));
  add(among_problems("panda-problems-hulls", with_shapes(panda, [](const auto&, const Shape& mesh) {
                       return ConvexHull(tessellate(mesh).vertices);
                     })));
  add(among_problems("panda-problems-spheres",
                     load_robot(problems / "panda_spherized.urdf", semantics)));
  add(in_workshop(stored_robot("panda-workshop", panda)));
  if (exists(visual_meshes)) {
    const Robot detailed = with_shapes(panda, [&](const std::string& link, const Shape&) {
      const std::string name =
          link.ends_with("finger") ? "finger" : link.substr(link.find('_') + 1);
      return Model(load_mesh(visual_meshes / (name + ".stl")));
    });
    add(in_workshop(stored_robot("panda-workshop-visual", detailed)));
    // Planners use the collision meshes, on which Graze's lead is smaller.
    all.back().is_in_means = false;
  } else {
    say_skipped("The Panda on its visual meshes", visual_meshes);
  }

  for (const auto& [folder, urdf, name] : {std::array{"ur_description", "ur5_robot", "ur5"},
                                           {"pr2_description", "pr2", "pr2"},
                                           {"anymal_c_simple_description", "anymal", "anymal"}}) {
    const std::filesystem::path root = robots / "example-robot-data/robots" / folder;
    add_each_kind(
        stored_robot(name + std::string("-self"),
                     load_robot(root / "urdf" / (urdf + std::string(".urdf")),
                                {.srdf = root / "srdf" / (name + std::string(".srdf"))})));
  }
  add_each_kind(stored_robot("so100-self", load_robot(robots / "so100/so100.urdf")));
  return all;
}

}  // namespace graze::bench
