#include "dynamics/joint/loops.hpp"

#include "base/disjoint_sets.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// A longer loop is a chain, which has many ways to give.
constexpr std::size_t longest_loop = 8;
// From a dead centre. A slow linkage would drift if it coasted for longer.
constexpr double most_substeps = 8;

/// About the singular values of a loop's screws after this time, the greatest first. Each is about
/// the angle from a place where the loop loses a rank.
Six singular_values(std::span<const JointRows> joints, std::span<const std::uint32_t> loop,
                    double time) {
  std::array<JointRows::Place, longest_loop> places;
  Point middle{};
  for (std::size_t i = 0; i < loop.size(); ++i) {
    places[i] = joints[loop[i]].place_after(time);
    middle = middle + places[i].anchors[0] / static_cast<double>(loop.size());
  }
  double size = 0x1p-500;
  for (std::size_t i = 0; i < loop.size(); ++i)
    size = std::max(size, length(places[i].anchors[0] - middle));

  std::array<Six, 6> gram{};
  const auto add = [&](const Point& turn, const Point& shift) {
    const Six screw{turn.x, turn.y, turn.z, shift.x, shift.y, shift.z};
    for (std::size_t i = 0; i < 6; ++i) add_times(gram[i], screw[i], screw);
  };
  const auto add_turn = [&](const Point& axis, const Point& anchor) {
    add(axis, cross((anchor - middle) / size, axis));
  };
  for (std::size_t i = 0; i < loop.size(); ++i) {
    const auto& [type, anchors, direction] = places[i];
    if (type == JointType::hinge) add_turn(direction, anchors[0]);
    if (type == JointType::slider) add({}, direction);
    for (const Point& axis : identity_placement.rotation) {
      if (type == JointType::ball || type == JointType::distance) add_turn(axis, anchors[0]);
      if (type == JointType::distance) add_turn(axis, anchors[1]);
    }
  }
  // The pivots of Cholesky's method, taken in order of size.
  Six values{};
  for (double& value : values) {
    std::size_t best = 0;
    for (std::size_t i = 1; i < 6; ++i) best = gram[i][i] > gram[best][best] ? i : best;
    const Six column = gram[best];
    if (!(column[best] > 64 * epsilon)) break;
    value = std::sqrt(column[best]);
    for (std::size_t i = 0; i < 6; ++i) add_times(gram[i], -column[i] / column[best], column);
  }
  return values;
}

double spin_of(std::span<const JointRows> joints, std::span<const std::uint32_t> loop) {
  double most = 0;
  for (const std::uint32_t joint : loop) most = std::max(most, joints[joint].greatest_spin());
  return most;
}

}  // namespace

// Each joint that a breadth-first tree from the ground leaves out closes one loop.
void Loops::find(std::span<const JointRows> joints, std::size_t free_count) {
  loops_.clear();
  if (joints.size() < 2) return;
  const auto ground = static_cast<std::uint32_t>(free_count);
  const auto node_of = [&](std::uint32_t joint, int side) {
    return std::min(joints[joint].slots()[side], ground);
  };
  DisjointSets sets(ground + 1);
  bool has_loop = false;
  for (std::uint32_t joint = 0; joint < joints.size(); ++joint)
    has_loop |= !sets.join(node_of(joint, 0), node_of(joint, 1));
  if (!has_loop) return;

  std::vector<std::vector<std::uint32_t>> joints_of(ground + 1);
  for (std::uint32_t joint = 0; joint < joints.size(); ++joint) {
    for (const int side : {0, 1}) joints_of[node_of(joint, side)].push_back(joint);
  }
  const auto across = [&](std::uint32_t joint, std::uint32_t node) {
    return node_of(joint, 0) + node_of(joint, 1) - node;
  };
  std::vector<std::uint32_t> depth(ground + 1, no_index), stem(ground + 1, no_index), queue;
  std::vector<bool> is_seen(joints.size());
  const auto close = [&](std::uint32_t joint) {
    std::vector<std::uint32_t> loop{joint};
    for (std::array ends{node_of(joint, 0), node_of(joint, 1)}; ends[0] != ends[1];) {
      if (loop.size() == longest_loop) return;
      std::uint32_t& deeper = ends[depth[ends[0]] > depth[ends[1]] ? 0 : 1];
      loop.push_back(stem[deeper]);
      deeper = across(stem[deeper], deeper);
    }
    loops_.push_back(std::move(loop));
  };
  for (std::uint32_t root = ground + 1; root-- > 0;) {
    if (depth[root] != no_index) continue;
    depth[root] = 0;
    queue.assign(1, root);
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const std::uint32_t joint : joints_of[queue[i]]) {
        if (is_seen[joint]) continue;
        is_seen[joint] = true;
        const std::uint32_t other = across(joint, queue[i]);
        if (depth[other] != no_index) {
          close(joint);
          continue;
        }
        depth[other] = depth[queue[i]] + 1;
        stem[other] = joint;
        queue.push_back(other);
      }
    }
  }
}

bool Loops::pass_dead_centre(std::span<JointRows> joints, double duration) const {
  return std::ranges::any_of(loops_, [&](const std::vector<std::uint32_t>& loop) {
    // A value that changes by less belongs to a motion that the loop never has, as out of its
    // plane.
    const double least_change =
        std::max(tuning::small_turn * duration * spin_of(joints, loop), 0x1p-20);
    const Six first = singular_values(joints, loop, 0);
    const Six middle = singular_values(joints, loop, duration / 2);
    const Six last = singular_values(joints, loop, duration);
    // A chain that is stretched straight has never had the rank, and has no way through.
    std::uint8_t& rank = joints[loop[0]].loop_rank;
    while (rank < first.size() && first[rank] > tuning::small_turn) ++rank;
    for (std::size_t i = 0; i < rank; ++i) {
      // The value has a kink at the dead centre, so one half of the substep shows its whole slope.
      const double change =
          2 * std::max(std::abs(middle[i] - first[i]), std::abs(last[i] - middle[i]));
      // It always reaches over the next substep, and further where the forces are great.
      const double reach =
          std::clamp(tuning::small_turn, tuning::leeway * change, most_substeps * change);
      if (change > least_change && std::min(first[i], last[i]) < reach) return true;
    }
    return false;
  });
}

double Loops::greatest_spin(std::span<const JointRows> joints) const {
  double most = 0;
  for (const std::vector<std::uint32_t>& loop : loops_)
    most = std::max(most, spin_of(joints, loop));
  return most;
}

}  // namespace graze::detail
