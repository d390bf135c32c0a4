#include <fmt/core.h>

#include "harness/markdown.hpp"
#include "samples.hpp"
#include "study/experiments.hpp"
#include "study/operation_count.hpp"
#include "study/plot.hpp"

namespace graze::study {
namespace {

using bench::Cells;
using bench::markdown_table;
using bench::rounded;

constexpr int sphere_divisions = 128;  // 131,072 triangles.

using SceneAt = std::function<MeshScene(double)>;

// Adds a series for each box type.
void sweep(Panel& panel, const std::string& label, bool is_dashed, const std::vector<double>& gaps,
           const SceneAt& scene_at, Layout layout, double (*figure)(const MeshScene&, TreeKind)) {
  for (const BoxType type : box_types) {
    Series series{name_of(type) + ", " + label, type, is_dashed, {}};
    for (const double gap : gaps)
      series.samples.push_back({gap, figure(scene_at(gap), {layout, type})});
    panel.series.push_back(series);
  }
}

// The two ends of each panel's sweep. Its plot shows what lies between them.
std::vector<Cells> end_rows(const std::vector<Panel>& panels) {
  std::vector<Cells> rows{{"a query"}};
  for (const Series& series : panels[0].series) rows[0].push_back(series.label);
  for (const Panel& panel : panels) {
    const std::vector<Sample>& steps = panel.series[0].samples;
    for (const std::size_t i : {std::size_t{0}, steps.size() - 1}) {
      const std::string unit = panel.y_label.substr(0, panel.y_label.find(' '));
      Cells& row = rows.emplace_back(1, fmt::format("{}, {} {}", unit, panel.x_label, steps[i].x));
      for (const Series& series : panel.series) row.push_back(rounded(series.samples[i].y));
    }
  }
  return rows;
}

std::string exponent_text(const std::vector<Sample>& samples) {
  return fmt::format("{:.2f}", exponent(samples));
}

Cells operation_row(const std::string& name, const OperationCount& count) {
  return {name, fmt::format("{:.1f}", count.mean()), std::to_string(count.most)};
}

}  // namespace

Figures box_tightness() {
  std::vector<Cells> rows{{"surface", "layout", "OBB exponent", "AABB exponent"}};
  std::vector<Panel> panels;
  for (const auto& [name, surface] : {std::pair{"Sphere", curved_sphere(sphere_divisions)},
                                      std::pair{"Torus", curved_torus(sphere_divisions)}}) {
    panels.push_back({name, "diagonal of a box", "greatest distance from the surface", {}});
    for (const Layout layout : layouts) {
      rows.push_back({name, name_of(layout)});
      for (const BoxType type : box_types) {
        const std::vector<Sample> levels = distance_by_size(surface, {layout, type});
        rows.back().push_back(exponent_text(levels));
        panels.back().series.push_back(
            {name_of(type) + ", " + name_of(layout), type, layout == Layout::wide, levels});
      }
    }
  }
  return {markdown_table(rows), log_log_svg(panels)};
}

Figures sphere_gaps() {
  const std::vector<double> gaps{0.16, 0.08, 0.04, 0.02, 0.01, 0.005};
  const SceneAt spheres = [](double gap) { return nested_spheres(gap, sphere_divisions, 4); };
  Panel tests{"Box tests", "gap", "tests a query", {}}, time{"Time", "gap", "µs a query", {}};
  for (const Layout layout : layouts) {
    const bool is_dashed = layout == Layout::wide;
    sweep(tests, name_of(layout), is_dashed, gaps, spheres, layout, mean_box_tests);
    sweep(time, name_of(layout), is_dashed, gaps, spheres, layout, microseconds_a_query);
  }
  std::vector<Cells> rows = end_rows({tests, time});
  rows.push_back({"exponent of tests, 0.16 to 0.02"});
  for (const Series& series : tests.series) {
    rows.back().push_back(exponent_text({series.samples.begin(), series.samples.begin() + 4}));
  }
  return {markdown_table(rows), log_log_svg({tests, time})};
}

Figures piston_clearances() {
  const std::vector<double> clearances{0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005};
  Panel tests{"Box tests, binary layout", "clearance", "tests a query", {}};
  Panel time{"Time, wide layout", "clearance", "µs a query", {}};
  for (const bool is_turned : {false, true}) {
    const SceneAt stroke = [&](double clearance) {
      const MeshScene scene = piston_stroke(clearance, 256, 24);
      return is_turned ? turned_from_axes(scene) : scene;
    };
    const char* label = is_turned ? "turned" : "along z";
    sweep(tests, label, is_turned, clearances, stroke, Layout::binary, mean_box_tests);
    sweep(time, label, is_turned, clearances, stroke, Layout::wide, microseconds_a_query);
  }
  return {markdown_table(end_rows({tests, time})), log_log_svg({tests, time})};
}

Figures box_test_operations() {
  std::vector<Cells> rows{{"pairs of boxes", "mean operations", "most"}};
  WalkOperations all;
  const TriangleMesh knot = samples::knot(1, 480, 24);
  for (const auto& [name, scene] :
       {std::pair{"two knots near contact", near_contact(knot, knot)},
        std::pair{"nested spheres, gap 0.02", nested_spheres(0.02, sphere_divisions, 4)},
        std::pair{"piston, clearance 0.002", piston_stroke(0.002, 256, 24)}}) {
    const WalkOperations found = count_operations(scene);
    rows.push_back(operation_row(name, found.apart + found.overlapping));
    all = {all.apart + found.apart, all.overlapping + found.overlapping};
  }
  rows.push_back(operation_row("of all these, apart", all.apart));
  rows.push_back(operation_row("of all these, overlapping", all.overlapping));
  return {markdown_table(rows), ""};
}

}  // namespace graze::study
