#include "study/operation_count.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "tree/lanes/separating_axes.hpp"

// The engine's test can only be inlined into code for the same instruction set.
HWY_BEFORE_NAMESPACE();
namespace graze::study {
namespace {

namespace engine = detail::HWY_NAMESPACE;

thread_local OperationCount tally;

// It has no conversions, so an operation that is not counted here fails to compile.
struct Counted {
  double value;
};

Counted counted(std::uint64_t& counter, double value) {
  ++counter;
  ++tally.most;
  return {value};
}

Counted operator+(Counted a, Counted b) { return counted(tally.additions, a.value + b.value); }
Counted operator-(Counted a, Counted b) { return counted(tally.additions, a.value - b.value); }
Counted operator*(Counted a, Counted b) {
  return counted(tally.multiplications, a.value * b.value);
}
Counted abs(Counted a) { return counted(tally.absolute_values, std::abs(a.value)); }

bool operator>(Counted a, Counted b) {
  ++tally.comparisons;
  ++tally.most;
  return a.value > b.value;
}

engine::Vector3<Counted> counted(const Vec3& v) { return {{{v.x()}, {v.y()}, {v.z()}}}; }

// Sets `tally` to the cost of this one test.
bool are_apart(const TreeBox& a, const TreeBox& b, const Pose& pose_a_b) {
  const Eigen::Matrix3d rotation = a.axes.transpose() * pose_a_b.linear() * b.axes;
  const Vec3 center = a.axes.transpose() * (pose_a_b * b.center - a.center);
  const engine::Matrix3<Counted> rows{
      {counted(rotation.row(0)), counted(rotation.row(1)), counted(rotation.row(2))}};
  const Counted slack{1e-6 * (a.half_size + b.half_size).sum()};
  tally = {.tests = 1};
  const engine::BoxPair<Counted> pair(counted(a.half_size), counted(b.half_size), rows,
                                      counted(center));
  return engine::boxes_apart(pair, slack);
}

struct LinkedBoxes {
  explicit LinkedBoxes(const TriangleMesh& mesh)
      : boxes(tree_boxes(BinaryModel(mesh))), children(boxes.size()) {
    std::vector<std::size_t> ancestors;
    for (std::size_t node = 0; node < boxes.size(); ++node) {
      ancestors.resize(boxes[node].level);
      if (!ancestors.empty()) children[ancestors.back()].push_back(node);
      ancestors.push_back(node);
    }
  }

  std::vector<TreeBox> boxes;
  std::vector<std::vector<std::size_t>> children;
};

void walk(const LinkedBoxes& a, const LinkedBoxes& b, const Pose& pose_a_b, WalkOperations& found) {
  std::vector<std::pair<std::size_t, std::size_t>> pending{{0, 0}};
  while (!pending.empty()) {
    const auto [i, j] = pending.back();
    pending.pop_back();
    const TreeBox &box_a = a.boxes[i], &box_b = b.boxes[j];
    if (are_apart(box_a, box_b, pose_a_b)) {
      found.apart = found.apart + tally;
      continue;
    }
    found.overlapping = found.overlapping + tally;
    if (box_b.is_leaf || (!box_a.is_leaf && box_a.half_size.sum() >= box_b.half_size.sum())) {
      for (const std::size_t child : a.children[i]) pending.emplace_back(child, j);
    } else {
      for (const std::size_t child : b.children[j]) pending.emplace_back(i, child);
    }
  }
}

}  // namespace

double OperationCount::mean() const {
  return static_cast<double>(additions + multiplications + absolute_values + comparisons) / tests;
}

OperationCount operator+(const OperationCount& a, const OperationCount& b) {
  return {a.tests + b.tests,
          a.additions + b.additions,
          a.multiplications + b.multiplications,
          a.absolute_values + b.absolute_values,
          a.comparisons + b.comparisons,
          std::max(a.most, b.most)};
}

WalkOperations count_operations(const TreeBox& a, const TreeBox& b, const Pose& pose_a_b) {
  return are_apart(a, b, pose_a_b) ? WalkOperations{tally, {}} : WalkOperations{{}, tally};
}

WalkOperations count_operations(const MeshScene& scene) {
  const LinkedBoxes a(scene.a), b(scene.b);
  WalkOperations found;
  for (const Pose& pose : scene.poses) walk(a, b, pose, found);
  return found;
}

}  // namespace graze::study
HWY_AFTER_NAMESPACE();
