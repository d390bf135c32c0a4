#include "robot/robot_page.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "common/display_mesh.hpp"
#include "common/output.hpp"
#include "common/page.hpp"
#include "common/text.hpp"

namespace graze::cli {
namespace {

// About how many frames a page holds evenly spread, and how many it adds at blocks.
constexpr std::size_t robot_page_frames = 1200;
constexpr std::size_t robot_page_blocks = 300;
constexpr std::size_t frames_for_an_edge = 60;

class RobotPage {
 public:
  explicit RobotPage(const RobotCell& cell)
      : cell_(cell), unit_(cell.robot.reach() > 0 ? cell.robot.reach() : 1) {}

  /// A frame that `is_listed` gets a button. One at a `block` shows that pair as meeting.
  void add_frame(double time, const std::string& place, const Configuration& configuration,
                 bool is_listed, const std::optional<EdgeBlock>& block = {}) {
    const std::vector<StoredPose> poses =
        cell_.robot.link_poses(configuration, cell_.checker.options().base);
    std::vector<float> numbers;
    for (const StoredPose& pose : poses) {
      const Eigen::Quaterniond turn(pose.linear());
      for (const double part : turn.coeffs()) numbers.push_back(static_cast<float>(part));
      for (const double part : Vec3(pose.translation()))
        numbers.push_back(static_cast<float>(std::clamp(part / unit_, -1e30, 1e30)));
      bounds_.extend(Vec3(pose.translation()));
    }
    std::vector<RobotPair> pairs = cell_.checker.colliding_pairs(configuration);
    if (block && std::ranges::count(pairs, RobotPair(*block)) == 0) pairs.push_back(*block);
    std::vector<std::string> meetings;
    Json marked = Json::array(), points = Json::array();
    for (const RobotPair& pair : pairs) {
      meetings.push_back(cell_.meeting(pair));
      marked.push_back({owner_of(pair.a), owner_of(pair.b)});
      if (is_listed) points.push_back(json_of(meeting_point(pair, poses)));
    }
    frames_.push_back({{"time", time},
                       {"place", place},
                       {"poses", packed(numbers)},
                       {"meetings", format_list(meetings)},
                       {"pairs", marked},
                       {"points", points},
                       {"is_listed", is_listed}});
  }

  std::string text(const RobotArguments& arguments, const std::string& verdict, bool is_path) {
    const std::vector<RobotLink>& links = cell_.robot.links();
    for (std::size_t i = 0; i < links.size(); ++i) {
      for (const Compound::Part& part : links[i].shapes) add_shape(part.shape, part.pose, i);
    }
    for (std::size_t i = 0; i < cell_.scene.bodies.size(); ++i) {
      const SceneFile::Body& body = cell_.scene.bodies[i];
      if (body.has_shape) add_shape(body.shape, body.options.pose, links.size() + i);
    }
    return render_page("robot", {{"name", printable(arguments.rows_path)},
                                 {"robot", printable(arguments.urdf_path)},
                                 {"verdict", verdict},
                                 {"is_path", is_path},
                                 {"unit", unit_},
                                 {"link_count", links.size()},
                                 {"meshes", meshes_},
                                 {"shapes", shapes_},
                                 {"frames", frames_}});
  }

 private:
  /// The links come first, and then the scene's bodies.
  std::size_t owner_of(const RobotMember& member) const {
    return member.link.value_or(cell_.robot.links().size() + member.body.handle.index());
  }

  Vec3 meeting_point(const RobotPair& pair, const std::vector<StoredPose>& poses) const {
    const auto placed = [&](const RobotMember& member) -> Compound::Part {
      if (member.link)
        return {Compound(cell_.robot.links()[*member.link].shapes), poses[*member.link]};
      const Scene& scene = cell_.checker.scene();
      return {scene.shape(member.body.handle), scene.pose(member.body.handle)};
    };
    const Compound::Part a = placed(pair.a), b = placed(pair.b);
    const Separation gap = distance(a.shape, a.pose, b.shape, b.pose);
    return (gap.point_a + gap.point_b) / 2;
  }

  void add_shape(const Shape& shape, const Pose& pose, std::size_t owner) {
    std::size_t mesh = meshes_.size();
    if (is_bounded(shape)) mesh = known_.emplace(shape.identity(), mesh).first->second;
    if (mesh == meshes_.size())
      meshes_.push_back(mesh_json(display_mesh(shape, pose, Aabb3(bounds_).inflated(unit_ / 4))));
    shapes_.push_back({{"mesh", mesh}, {"pose", matrix_json(pose)}, {"owner", owner}});
  }

  const RobotCell& cell_;
  double unit_;
  Bounds bounds_;
  Json meshes_ = Json::array(), shapes_ = Json::array(), frames_ = Json::array();
  std::map<const void*, std::size_t> known_;
};

}  // namespace

std::string place_on_edge(std::size_t edge, double fraction) {
  return fmt::format("row {} to {}, at {:.2f}%", edge + 1, edge + 2, 100 * fraction);
}

std::string rows_page(const RobotCell& cell, const RobotArguments& arguments, const RobotRows& rows,
                      const std::vector<bool>& is_free, const std::string& verdict) {
  RobotPage page(cell);
  const std::size_t stride = is_free.size() / robot_page_frames + 1;
  for (std::size_t i = 0, listed = 0; i < is_free.size(); ++i) {
    const bool is_listed = !is_free[i] && ++listed <= robot_page_blocks;
    if (is_listed || i % stride == 0)
      page.add_frame(static_cast<double>(i), fmt::format("row {}", i + 1), rows.rows[i], is_listed);
  }
  return page.text(arguments, verdict, false);
}

std::string path_page(const RobotCell& cell, const RobotArguments& arguments, const RobotRows& rows,
                      const EdgeBlocks& blocks, const std::string& verdict) {
  RobotPage page(cell);
  const std::size_t stride = blocks.size() / robot_page_frames + 1;
  const std::size_t steps = std::min(robot_page_frames / blocks.size() + 1, frames_for_an_edge);
  // An edge takes a second, unless the whole path would then take over a minute.
  const double duration = std::min(1.0, 60.0 / static_cast<double>(blocks.size()));
  const auto add = [&](std::size_t edge, double fraction, const std::optional<EdgeBlock>& block) {
    Configuration between = rows.rows[edge];
    for (std::size_t i = 0; i < between.size(); ++i)
      between[i] = std::lerp(between[i], rows.rows[edge + 1][i], fraction);
    page.add_frame(duration * (static_cast<double>(edge) + fraction), place_on_edge(edge, fraction),
                   between, block.has_value(), block);
  };
  for (std::size_t edge = 0, listed = 0; edge < blocks.size(); ++edge) {
    std::map<double, std::optional<EdgeBlock>> stops;
    for (std::size_t step = 0; step < steps && edge % stride == 0; ++step)
      stops[static_cast<double>(step) / static_cast<double>(steps)];
    if (blocks[edge] && ++listed <= robot_page_blocks) stops[blocks[edge]->fraction] = blocks[edge];
    for (const auto& [fraction, block] : stops) add(edge, fraction, block);
  }
  add(blocks.size() - 1, 1, {});
  return page.text(arguments, verdict, true);
}

}  // namespace graze::cli
