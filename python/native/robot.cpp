#include "graze/robot_checker.hpp"
#include "graze/robot_file.hpp"
#include "graze/robot_world.hpp"
#include "world_types.hpp"

namespace graze::python {

template <>
inline constexpr const char* native_name<Robot> = "a Robot";
template <>
inline constexpr const char* native_name<RobotChecker> = "a RobotChecker";
template <>
inline constexpr const char* native_name<WorldRobot> = "a WorldRobot";
template <>
struct Owner<ConfigurationRef> : Owner<Configuration> {};

inline auto names_of(Tag<RobotJointType> /*type*/) {
  return std::array{"fixed", "revolute", "continuous", "prismatic", "planar", "floating"};
}

template <>
struct Convert<LinkOrBody> {
  static LinkOrBody read(nb::handle value, const Name& name) {
    if (PyUnicode_Check(value.ptr())) return read_text(value, name);
    return python::read<Scene::Handle>(value, name);
  }
};

/// One configuration, or rows of them, end to end.
struct Configurations {
  std::vector<double> values;
  std::size_t count = 0;
  bool is_single = false;
  const char* name = "";

  /// Refuses any other number of variables.
  const Configurations& of(std::size_t width) const {
    if (values.size() == count * width) return *this;
    refuse({name}, "has " + std::to_string(values.size() / count) + " numbers for " +
                       std::to_string(width) + " variables");
  }
  std::span<const double> rows(std::size_t begin, std::size_t size) const {
    const std::size_t width = values.size() / count;
    return std::span(values).subspan(begin * width, size * width);
  }
  ConfigurationRef operator[](std::size_t i) const { return rows(is_single ? 0 : i, 1); }
  /// Stands for this list in a `BatchSize`.
  Many<bool> batch() const { return {std::vector<char>(count), is_single, name}; }
};

template <>
struct Convert<Configurations> {
  static Configurations read(nb::handle value, const Name& name) {
    const Numbers numbers(value, name);
    const bool is_single = numbers.dimensions() == 1;
    if (!is_single && numbers.dimensions() != 2)
      refuse(name, "must have the shape (variables,) or (N, variables)");
    numbers.require_finite();
    return {{numbers.values().begin(), numbers.values().end()},
            is_single ? 1 : numbers.extent(0),
            is_single,
            name.field};
  }
};

template <>
struct Convert<NamedPose> {
  static NamedPose read(nb::handle value, const Name& name) {
    Fields fields(value, name);
    NamedPose record;
    GRAZE_FOR_EACH(GRAZE_READ_FIELD, name, group, positions)
    fields.refuse_others();
    return record;
  }
  static nb::object write(const NamedPose& pose) {
    nb::dict positions;
    for (const auto& [joint, position] : pose.positions) positions[write_text(joint)] = position;
    return nb::steal(package_name("NamedPose"))(write_text(pose.name), write_text(pose.group),
                                                positions);
  }
};

GRAZE_RECORD(RobotLink, "RobotLink", name, shapes, inertial, is_only_visual);
GRAZE_RECORD(Mimic, "Mimic", joint, multiplier, offset);
GRAZE_RECORD(RobotJoint, "RobotJoint", name, type, parent, child, origin, axis, lower, upper,
             max_effort, max_velocity, damping, friction, mimic);
GRAZE_RECORD(RobotGroup, "RobotGroup", name, joints);
GRAZE_RECORD(DisabledPair, "DisabledPair", a, b, reason);
GRAZE_RECORD(RobotDescription, "RobotDescription", name, links, joints, disabled_pairs, groups,
             poses, files);
GRAZE_RECORD(RobotVariable, "RobotVariable", name, joint, is_angle, lower, upper);
GRAZE_RECORD(RobotFileOptions, "", srdf, packages, visual, base);
GRAZE_RECORD(RobotCheckerOptions, "RobotCheckerOptions", group, posture, base, clearance,
             self_clearance, tolerance, link_group, link_mask);
GRAZE_RECORD(ConfigurationFile, as_tuple, rows, omitted);
GRAZE_RECORD(RobotMember, as_tuple, link, body);
GRAZE_RECORD(RobotPair, as_tuple, a, b);
GRAZE_RECORD(EdgeBlock, as_tuple, a, b, fraction);
GRAZE_RECORD(RobotDistance, as_tuple, a, b, separation, gradient);
GRAZE_RECORD(AttachOptions, "", touch_links, resting_depth);
GRAZE_RECORD(PairSearchOptions, "", samples, clearance, seed);
GRAZE_RECORD(RobotWorldOptions, "", name, base, has_free_base, configuration, is_driven, stiffness,
             damping, self_collision, friction, density, group, mask);

namespace {

using Rows = const Configurations&;

constexpr std::size_t configurations_in_a_block = 256;
constexpr std::size_t edges_in_a_block = 16;
constexpr std::size_t sensed_points_in_a_block = 16384;

template <class Query>
auto for_rows(Rows rows, std::size_t width, const Query& query) {
  return BatchSize(rows.of(width).batch()).map([&](std::size_t i) { return query(rows[i]); });
}

template <class Query>
auto for_edges(const RobotChecker& checker, Rows from, Rows to, const Query& query) {
  const std::size_t width = checker.variables().size();
  return BatchSize(from.of(width).batch(), to.of(width).batch()).map([&](std::size_t i) {
    return query(from[i], to[i]);
  });
}

void bind_kinematics(const Binder& def) {
  def("new description",
      [](RobotDescription description) { return Robot(std::move(description)); });
  def("load urdf **", load_robot);
  def("parse urdf srdf folder **", parse_robot);
  def("load_configuration_file path robot", load_configuration_file);
  def("srdf_text robot pairs", srdf_text);
  def("find_disabled_pairs robot **", find_disabled_pairs);

  def("description self", &Robot::description);
  def("variables self", &Robot::variables);
  def("root self", &Robot::root);
  def("reach self", &Robot::reach);
  def("link_index self name", &Robot::link_index);
  def("variable_index self name", &Robot::variable_index);
  def("group_variables self group", &Robot::group_variables);
  def("is_pair self a b", &Robot::is_pair);
  def("configuration self positions", &Robot::configuration);
  def("named_pose self name group", &Robot::named_pose);
  def("is_within_limits self configuration", [](const Robot& robot, Rows rows) {
    return for_rows(rows, robot.variables().size(),
                    [&](ConfigurationRef row) { return robot.is_within_limits(row); });
  });
  def("link_poses self configuration base", [](const Robot& robot, Rows rows, const Pose& base) {
    return for_rows(rows, robot.variables().size(),
                    [&](ConfigurationRef row) { return robot.link_poses(row, base); });
  });
  def("jacobian self configuration link point base",
      [](const Robot& robot, Rows rows, std::size_t link, const Vec3& point, const Pose& base) {
        return for_rows(rows, robot.variables().size(), [&](ConfigurationRef row) {
          const auto jacobian = robot.jacobian(row, link, point, base);
          return std::vector<double>(jacobian.data(), jacobian.data() + jacobian.size());
        });
      });
}

void bind_checks(const Binder& def) {
  using Checker = const RobotChecker&;
  def("is_free self configuration", [](Checker checker, Rows rows) {
    rows.of(checker.variables().size());
    if (rows.is_single) return Many<bool>{{static_cast<char>(checker.is_free(rows[0]))}, true};
    return in_blocks(rows.count, false, configurations_in_a_block,
                     [&](std::size_t begin, std::size_t count) {
                       return checker.is_free_batch(rows.rows(begin, count), count);
                     });
  });
  def("is_edge_free self configuration end", [](Checker checker, Rows from, Rows to) {
    return for_edges(checker, from, to, [&](auto a, auto b) { return checker.is_free(a, b); });
  });
  def("first_block self start end", [](Checker checker, Rows from, Rows to) {
    return for_edges(checker, from, to, [&](auto a, auto b) { return checker.first_block(a, b); });
  });
  def("path_blocks self configurations", [](Checker checker, Rows rows) {
    const std::size_t edges =
        std::max<std::size_t>(rows.of(checker.variables().size()).count, 1) - 1;
    return in_blocks(edges, false, edges_in_a_block, [&](std::size_t begin, std::size_t count) {
      return checker.path_blocks(rows.rows(begin, count + 1), count + 1);
    });
  });
  def("colliding_pairs self configuration", [](Checker checker, Rows rows) {
    return for_rows(rows, checker.variables().size(),
                    [&](ConfigurationRef row) { return checker.colliding_pairs(row); });
  });
  def("distances self configuration limit starts",
      [](Checker checker, Rows rows, double limit, std::optional<std::uint32_t> starts) {
        const DepthOptions depth{starts.value_or(DepthOptions().starts)};
        return for_rows(rows, checker.variables().size(),
                        [&](ConfigurationRef row) { return checker.distances(row, limit, depth); });
      });
  def("covers self configuration points margin",
      [](Checker checker, ConfigurationRef row, const SensedPoints& points, double margin) {
        return in_blocks(points.size(), false, sensed_points_in_a_block,
                         [&](std::size_t begin, std::size_t count) {
                           return checker.covers(row, {&points[begin], count}, margin);
                         });
      });
}

void bind_checker(const Binder& def) {
  def("new robot scene **",
      [](const Robot& robot, const Scene& scene, const RobotCheckerOptions& options) {
        return RobotChecker(robot, scene, options);
      });
  def("copy self", [](const RobotChecker& checker) { return checker; });
  def("options self", &RobotChecker::options);
  def("variables self", &RobotChecker::variables);
  def("whole_configuration self configuration", &RobotChecker::whole_configuration);
  def("group_configuration self whole", &RobotChecker::group_configuration);
  def("set_scene self scene", &RobotChecker::set_scene);
  def("set_options self **", &RobotChecker::set_options);
  def("allow self a b is_allowed", &RobotChecker::allow);
  def("attach self body link configuration **", &RobotChecker::attach);
  def("detach self body configuration", &RobotChecker::detach);
  def("attached self", &RobotChecker::attached);
  def("pose self body configuration", &RobotChecker::pose);
  bind_checks(def);
}

}  // namespace

void bind_robot(nb::module_& module) {
  bind_kinematics(Binder(module, "robot_"));
  bind_checker(Binder(module, "checker_"));
  const Binder def(module, "world_robot_");
  def("add world robot **", add_robot);
  def("body self link", &WorldRobot::body);
  def("joint self variable", &WorldRobot::joint);
  def("link_pose self world link", &WorldRobot::link_pose);
  def("configuration self world", &WorldRobot::configuration);
  def("set_targets self world positions velocities", &WorldRobot::set_targets);
}

}  // namespace graze::python
