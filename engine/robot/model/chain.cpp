#include "robot/model/chain.hpp"

#include <bit>
#include <numbers>

#include "robot/model/robot_tree.hpp"

namespace graze::detail::robot {
namespace {

struct Rotor {
  double cosine, sine;
};

constexpr double inverse_factorial(int n) { return n < 2 ? 1 : inverse_factorial(n - 1) / n; }

/// The sum of (-1)^k square^k / (First + 2k)! for k from 0 to 7.
template <int First>
[[gnu::always_inline]] inline double taylor_tail(double square) {
  constexpr std::array terms{inverse_factorial(First),      inverse_factorial(First + 2),
                             inverse_factorial(First + 4),  inverse_factorial(First + 6),
                             inverse_factorial(First + 8),  inverse_factorial(First + 10),
                             inverse_factorial(First + 12), inverse_factorial(First + 14)};
  const auto two_terms = [&](int k) { return terms[k] - square * terms[k + 1]; };
  const double fourth = square * square;
  return (two_terms(0) + fourth * two_terms(2)) +
         (fourth * fourth) * (two_terms(4) + fourth * two_terms(6));
}

/// Right to 2e-16. Unlike the C library's, it has no branch to mispredict, and gives the same bits
/// on every processor.
[[gnu::always_inline]] inline Rotor rotor_of(double angle) {
  if (std::abs(angle) > 1e6) [[unlikely]]
    return {std::cos(angle), std::sin(angle)};
  // A quarter turn in two parts. The first has 33 bits, so its multiples are exact.
  constexpr double quarter_head = 0x1.921fb544p+0, quarter_tail = 0x1.0b4611a626331p-34;
  constexpr double rounder = 0x1.8p52;
  const double shifted = angle * (2 / std::numbers::pi) + rounder;
  const double quarters = shifted - rounder;
  const double rest = (angle - quarters * quarter_head) - quarters * quarter_tail;
  const double square = rest * rest;
  const double cosine = 1 - square * taylor_tail<2>(square);
  const double sine = rest - (rest * square) * taylor_tail<3>(square);
  static constexpr std::array<Rotor, 4> whole{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  const Rotor& turn = whole[std::bit_cast<std::uint64_t>(shifted) % 4];
  return {turn.cosine * cosine - turn.sine * sine, turn.sine * cosine + turn.cosine * sine};
}

[[gnu::always_inline]] inline Placement moved_along_z(Placement frame, bool slides,
                                                      double position) {
  if (slides) {
    frame.translation = frame.translation + position * column_of(frame, 2);
    return frame;
  }
  const auto [cosine, sine] = rotor_of(position);
  const auto turned = [c = cosine, s = sine](const Point& row) {
    return Point{c * row.x + s * row.y, c * row.y - s * row.x, row.z};
  };
  const auto& rows = frame.rotation;
  return {{turned(rows[0]), turned(rows[1]), turned(rows[2])}, frame.translation};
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
}

void Chain::find_positions(std::span<const double> configuration, double* positions) const {
  positions[world_frame] = positions[base_frame] = 0;
  for (std::size_t i = base_frame + 1; i < freedoms.size(); ++i)
    positions[i] = freedoms[i].ratio * configuration[freedoms[i].variable] + freedoms[i].offset;
}

void Chain::place(const double* positions, Placement* frames) const {
  frames[world_frame] = identity_placement;
  frames[base_frame] = freedoms[base_frame].origin;
  for (std::size_t i = base_frame + 1; i < freedoms.size(); ++i) {
    const Freedom& freedom = freedoms[i];
    frames[i] = moved_along_z(chained(frames[freedom.parent], freedom.origin), freedom.slides,
                              positions[i]);
  }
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
