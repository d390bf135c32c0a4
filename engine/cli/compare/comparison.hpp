#pragma once

// Measures OBB trees against AABB trees.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compare/sweep.hpp"
#include "graze/study.hpp"

namespace graze::cli {

enum class Layout { wide, binary };

constexpr std::string_view name_of(Layout layout) {
  return layout == Layout::wide ? "wide" : "binary";
}

/// The keys of the two kinds of tree, in the order of every pair below.
inline constexpr std::array<const char*, 2> tree_keys{"obb", "aabb"};

/// What finding all the pairs of triangles took, summed over some poses.
struct Work {
  std::uint64_t poses = 0;
  std::uint64_t box_tests = 0;
  std::uint64_t triangle_tests = 0;
  std::uint64_t pair_count = 0;
  double seconds = 0;

  /// The mean of one of the sums.
  double per_pose(double sum) const { return sum / static_cast<double>(poses); }
};

/// One kind of tree, built for both meshes.
struct TreeCost {
  double build_seconds = 0;
  std::size_t bytes = 0;
  std::array<std::vector<TreeBox>, 2> boxes;  ///< Of A and of B, if they were asked for.
};

struct ComparisonRow {
  std::optional<double> gap;
  std::array<Work, 2> work;
};

struct Comparison {
  Layout layout;
  std::array<TreeCost, 2> trees;
  std::vector<ComparisonRow> rows;

  Work total(std::size_t tree) const;
};

Comparison compare_trees(const MeshFile& a, const MeshFile& b, const std::vector<SweepRow>& sweep,
                         Layout layout, bool with_boxes);

}  // namespace graze::cli
