#include "robot/model/chain.hpp"

#include "robot/model/robot_tree.hpp"
#include "robot/model/rotor.hpp"

namespace graze::detail::robot {
namespace {

[[gnu::always_inline]] inline Placement moved_along_z(Placement frame, bool slides,
                                                      double position) {
  if (slides) {
    frame.translation = frame.translation + position * column_of(frame, 2);
    return frame;
  }
  const auto [cosine, sine] = rotor_of(bounded_angle(position));
  const auto turned = [c = cosine, s = sine](const Point& row) {
    return Point{c * row.x + s * row.y, c * row.y - s * row.x, row.z};
  };
  const auto& rows = frame.rotation;
  return {{turned(rows[0]), turned(rows[1]), turned(rows[2])}, frame.translation};
}

FreedomRows rows_of(const Freedom& freedom) {
  FreedomRows rows{};
  for (int i = 0; i < 3; ++i) {
    const auto [x, y, z] = freedom.origin.rotation[i];
    rows.fixed[i][2] = z;
    rows.fixed[i][3] = freedom.origin.translation[i];
    auto& across = (freedom.slides ? rows.fixed : rows.by_cosine)[i];
    across[0] = x;
    across[1] = y;
    if (freedom.slides) {
      rows.by_sine[i][3] = z;
    } else {
      rows.by_sine[i][0] = y;
      rows.by_sine[i][1] = -x;
    }
  }
  return rows;
}

}  // namespace

Chain::Chain(const RobotTree& tree, std::span<const std::size_t> moving,
             std::span<const double> posture, const Placement& base)
    : freedoms{{}, {base}}, links(tree.parent_joints.size()) {
  std::vector<std::uint32_t> places(tree.variables.size(), no_index);
  for (std::uint32_t i = 0; i < moving.size(); ++i) places[moving[i]] = i;
  for (const std::uint32_t index : tree.joint_order) {
    const TreeJoint& joint = tree.joints[index];
    Mount mount = links[joint.parent];
    mount.placement = chained(mount.placement, joint.origin);
    for (const JointMotion& motion : joint.motions) {
      const Placement to_axis = turned_to(motion.axis);
      const Placement origin = chained(mount.placement, to_axis);
      const bool has_variable = motion.variable != no_index;
      if (has_variable && places[motion.variable] != no_index) {
        freedoms.push_back({origin, mount.frame, motion.slides, places[motion.variable],
                            motion.ratio, motion.offset, index});
        mount = {static_cast<std::uint32_t>(freedoms.size() - 1), inverted(to_axis)};
      } else {
        const double leader = has_variable ? posture[motion.variable] : 0;
        const double position = motion.ratio * leader + motion.offset;
        mount.placement =
            chained(moved_along_z(origin, motion.slides, position), inverted(to_axis));
      }
    }
    links[joint.child] = mount;
  }
  for (const Freedom& freedom : freedoms) rows.push_back(rows_of(freedom));
}

void Chain::find_positions(std::span<const double> configuration, double* positions) const {
  positions[world_frame] = positions[base_frame] = 0;
  for (std::size_t i = base_frame + 1; i < freedoms.size(); ++i)
    positions[i] = freedoms[i].ratio * configuration[freedoms[i].variable] + freedoms[i].offset;
}

std::vector<Placement> Chain::frames_at(std::span<const double> configuration) const {
  std::vector<double> positions(frame_count());
  std::vector<Placement> frames(frame_count());
  find_positions(configuration, positions.data());
  place(positions.data(), frames.data());
  return frames;
}

Placement Chain::relative(std::uint32_t a, std::uint32_t b, const double* start, const double* rate,
                          double time) const {
  const std::uint32_t common = common_frame(a, b);
  const auto in_common = [&](std::uint32_t frame) {
    Placement placement = identity_placement;
    for (; frame != common; frame = freedoms[frame].parent) {
      const Freedom& freedom = freedoms[frame];
      const double position = start[frame] + time * rate[frame];
      placement = chained(moved_along_z(freedom.origin, freedom.slides, position), placement);
    }
    return placement;
  };
  return b == common ? in_common(a) : seen_from(in_common(b), in_common(a));
}

}  // namespace graze::detail::robot
