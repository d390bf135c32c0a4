#include "compare/comparison_report.hpp"

#include <algorithm>
#include <cmath>

#include "common/output.hpp"
#include "common/text.hpp"

namespace graze::cli {
namespace {

/// Closer than timings can tell apart.
bool are_even(double a, double b) { return std::max(a, b) <= 1.02 * std::min(a, b); }

/// Which of two costs is lower, and by what factor.
std::string describe_lower(double obb, double aabb) {
  if (are_even(obb, aabb)) return "even";
  const auto [lower, higher] = std::minmax(obb, aabb);
  const char* winner = obb < aabb ? "OBB" : "AABB";
  return lower == 0 ? winner : fmt::format("{} {:.2f}x", winner, higher / lower);
}

/// Both kinds of tree then ran the same code, so any difference in time is noise.
bool used_no_tree(const Work& obb, const Work& aabb) { return obb.box_tests + aabb.box_tests == 0; }

std::string describe_faster(const Work& obb, const Work& aabb) {
  return used_no_tree(obb, aabb) ? "even" : describe_lower(obb.seconds, aabb.seconds);
}

std::string format_mean(double mean) {
  return mean < 100 ? fmt::format("{:.3g}", mean) : format_count(std::llround(mean));
}

std::string describe_gap(double gap) { return gap == 0 ? "contact" : fmt::format("{:.3g}", gap); }

Json means_json(const Work& work) {
  return {{"box_tests", work.per_pose(work.box_tests)},
          {"triangle_tests", work.per_pose(work.triangle_tests)},
          {"pair_count", work.per_pose(work.pair_count)},
          {"query_seconds", work.per_pose(work.seconds)}};
}

bool is_sweep(const Comparison& comparison) { return comparison.rows.front().gap.has_value(); }

}  // namespace

Table summary_table(const Comparison& comparison) {
  Table table{{"", "OBB", "AABB", "lower"}};
  const auto add_row = [&table](const char* name, double obb, double aabb, auto format) {
    table.push_back({name, format(obb), format(aabb), describe_lower(obb, aabb)});
  };
  const auto& [obb_cost, aabb_cost] = comparison.trees;
  add_row("build time", obb_cost.build_seconds, aabb_cost.build_seconds, format_seconds);
  add_row("bytes", obb_cost.bytes, aabb_cost.bytes, format_mean);

  const Work obb = comparison.total(0);
  const Work aabb = comparison.total(1);
  add_row("box tests", obb.per_pose(obb.box_tests), aabb.per_pose(aabb.box_tests), format_mean);
  add_row("triangle tests", obb.per_pose(obb.triangle_tests), aabb.per_pose(aabb.triangle_tests),
          format_mean);
  add_row("pairs found", obb.per_pose(obb.pair_count), aabb.per_pose(aabb.pair_count), format_mean);
  table.push_back({"query time", format_seconds(obb.per_pose(obb.seconds)),
                   format_seconds(aabb.per_pose(aabb.seconds)), describe_faster(obb, aabb)});
  return table;
}

Table sweep_table(const Comparison& comparison) {
  if (!is_sweep(comparison)) return {};
  Table table{{"gap", "pairs", "OBB box", "AABB box", "OBB tri", "AABB tri", "OBB time",
               "AABB time", "faster"}};
  for (const ComparisonRow& row : comparison.rows) {
    const auto& [obb, aabb] = row.work;
    table.push_back(
        {describe_gap(*row.gap), format_mean(obb.per_pose(obb.pair_count)),
         format_mean(obb.per_pose(obb.box_tests)), format_mean(aabb.per_pose(aabb.box_tests)),
         format_mean(obb.per_pose(obb.triangle_tests)),
         format_mean(aabb.per_pose(aabb.triangle_tests)), format_seconds(obb.per_pose(obb.seconds)),
         format_seconds(aabb.per_pose(aabb.seconds)), describe_faster(obb, aabb)});
  }
  return table;
}

std::string describe_method(const Comparison& comparison) {
  const std::string poses =
      is_sweep(comparison)
          ? fmt::format("means over {} at each gap",
                        format_count(comparison.rows.front().work[0].poses, "pose"))
          : "at one pose";
  return fmt::format("Finding all pairs of triangles that meet, in the {} layout; {}.",
                     name_of(comparison.layout), poses);
}

std::string describe_winner(const Comparison& comparison) {
  const double obb = comparison.total(0).seconds;
  const double aabb = comparison.total(1).seconds;
  const char* scope = is_sweep(comparison) ? "Over the whole sweep" : "At this pose";
  if (used_no_tree(comparison.total(0), comparison.total(1))) {
    return fmt::format("{}, the meshes are too far apart for either tree to be used.", scope);
  }
  if (are_even(obb, aabb)) return fmt::format("{}, OBB trees and AABB trees are even.", scope);
  return fmt::format("{}, {} trees answer {:.2f} times as fast.", scope,
                     obb < aabb ? "OBB" : "AABB", std::max(obb, aabb) / std::min(obb, aabb));
}

void print_comparison(const Comparison& comparison) {
  print_line("\n{}\n", describe_method(comparison));
  if (is_sweep(comparison)) {
    print_table(sweep_table(comparison));
    print_line("\nbox, tri: box and triangle tests. A negative gap is beyond first contact.\n");
  }
  print_table(summary_table(comparison));
  print_line("\n{}", describe_winner(comparison));
}

Json comparison_json(const Comparison& comparison) {
  Json result{{"layout", name_of(comparison.layout)}, {"poses", comparison.total(0).poses}};
  for (std::size_t tree = 0; tree < 2; ++tree) {
    const Work total = comparison.total(tree);
    result[tree_keys[tree]] = {{"box_tests", total.box_tests},
                               {"triangle_tests", total.triangle_tests},
                               {"pair_count", total.pair_count},
                               {"query_seconds", total.seconds},
                               {"build_seconds", comparison.trees[tree].build_seconds},
                               {"bytes", comparison.trees[tree].bytes}};
  }
  if (!is_sweep(comparison)) return result;
  for (const ComparisonRow& row : comparison.rows) {
    result["rows"].push_back({{"gap", *row.gap},
                              {tree_keys[0], means_json(row.work[0])},
                              {tree_keys[1], means_json(row.work[1])}});
  }
  return result;
}

std::string comparison_csv(const Comparison& comparison) {
  std::string csv =
      "layout,tree,gap,poses,box_tests,triangle_tests,pair_count,query_seconds,build_seconds,"
      "bytes\n";
  for (const ComparisonRow& row : comparison.rows) {
    for (std::size_t tree = 0; tree < 2; ++tree) {
      const Work& work = row.work[tree];
      csv += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", name_of(comparison.layout),
                         tree_keys[tree], row.gap ? fmt::to_string(*row.gap) : "", work.poses,
                         work.per_pose(work.box_tests), work.per_pose(work.triangle_tests),
                         work.per_pose(work.pair_count), work.per_pose(work.seconds),
                         comparison.trees[tree].build_seconds, comparison.trees[tree].bytes);
    }
  }
  return csv;
}

}  // namespace graze::cli
