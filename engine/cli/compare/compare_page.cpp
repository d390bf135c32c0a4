#include "compare/compare_page.hpp"

#include <algorithm>
#include <cstdint>

#include "common/page.hpp"
#include "compare/comparison_report.hpp"

namespace graze::cli {
namespace {

/// Deeper levels are left out, so that the page opens and turns quickly whatever the meshes.
constexpr std::size_t most_boxes_of_a_tree = 70'000;

/// A level's boxes. Leaves come last, because they stay in view at the deeper levels.
struct Level {
  std::vector<const TreeBox*> branches, leaves;

  std::size_t size() const { return branches.size() + leaves.size(); }
};

std::vector<Level> levels_of(const std::vector<TreeBox>& boxes) {
  std::vector<Level> levels;
  for (const TreeBox& box : boxes) {
    if (box.level >= levels.size()) levels.resize(box.level + 1);
    (box.is_leaf ? levels[box.level].leaves : levels[box.level].branches).push_back(&box);
  }
  return levels;
}

/// Each box as its centre and the three vectors from there to its faces.
Json boxes_json(const std::vector<const TreeBox*>& boxes, const Bounds& bounds) {
  PackedPoints points(bounds);
  for (const TreeBox* box : boxes) {
    points.add_point(box->center);
    for (int axis = 0; axis < 3; ++axis)
      points.add_vector(box->axes.col(axis) * box->half_size[axis]);
  }
  return points.json();
}

Json level_shape_json(const Level& level) {
  double length = 0;
  double thickness = 0;
  for (const auto* boxes : {&level.branches, &level.leaves}) {
    for (const TreeBox* box : *boxes) {
      length += 2 * box->half_size.maxCoeff();
      thickness += 2 * box->half_size.minCoeff();
    }
  }
  return {{"length", length / level.size()}, {"thickness", thickness / level.size()}};
}

Json tree_json(const std::vector<TreeBox>& boxes, const Bounds& bounds) {
  Json tree{{"levels", Json::array()}, {"shapes", Json::array()}};
  std::size_t boxes_so_far = 0;
  for (const Level& level : levels_of(boxes)) {
    tree["shapes"].push_back(level_shape_json(level));
    boxes_so_far += level.size();
    if (boxes_so_far > most_boxes_of_a_tree) continue;
    tree["levels"].push_back({{"branches", boxes_json(level.branches, bounds)},
                              {"leaves", boxes_json(level.leaves, bounds)}});
  }
  return tree;
}

}  // namespace

std::string compare_page(const MeshFile& a, const MeshFile& b, const Pose& pose_b,
                         const Comparison& comparison) {
  Json data{{"winner", describe_winner(comparison)},
            {"method", describe_method(comparison)},
            {"summary_table", summary_table(comparison)},
            {"sweep_table", sweep_table(comparison)},
            {"comparison", comparison_json(comparison)},
            {"parts", Json::array({part_json(a, Pose::Identity()), part_json(b, pose_b)})}};
  for (std::size_t tree = 0; tree < 2; ++tree) {
    const auto& [boxes_a, boxes_b] = comparison.trees[tree].boxes;
    data["trees"][tree_keys[tree]] =
        Json::array({tree_json(boxes_a, a.bounds), tree_json(boxes_b, b.bounds)});
  }
  return render_page("compare", data);
}

}  // namespace graze::cli
