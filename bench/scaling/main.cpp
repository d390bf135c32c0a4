// Prints the scaling tables of docs/benchmarks.md: how time and memory grow with the size of the
// input.

#include <malloc.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <functional>
#include <iostream>
#include <optional>
#include <ranges>
#include <stdexcept>

#include "graze/graze.hpp"
#include "graze/io.hpp"
#include "harness/markdown.hpp"
#include "samples.hpp"
#include "scaling/mesh_files.hpp"
#include "support/hard_meshes.hpp"
#include "support/poses.hpp"
#include "support/random.hpp"

namespace graze::bench {
namespace {

using Work = std::function<void()>;
using test::moved_to;

const Pose still = Pose::Identity();

double status_megabytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return std::stod(line.substr(key.size())) * 1024 / 1e6;
  }
  throw std::runtime_error("/proc/self/status lacks " + key);
}

/// Named figures, each with one value for every size so far.
class Figures {
 public:
  void add(const std::string& name, double value) {
    auto row = std::ranges::find(rows_, name, &Row::name);
    if (row == rows_.end()) row = rows_.insert(row, {name, {}});
    row->values.push_back(value);
  }

  /// Quick work is repeated until the clock can measure it. One run counts as `parts` of it.
  void time(const std::string& name, const Work& work, std::size_t parts = 1) {
    const std::clock_t start = std::clock();
    double runs = 0;
    for (; std::clock() - start < CLOCKS_PER_SEC / 20; ++runs) work();
    add(name + ", ms", 1e3 * (std::clock() - start) / CLOCKS_PER_SEC / runs / parts);
  }

  /// Adds how far resident memory rose at most, too.
  void time_and_weigh(const std::string& name, const Work& work) {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak.
    const double before = status_megabytes("VmRSS:");
    time(name, work);
    add(name + ", peak MB", status_megabytes("VmHWM:") - before);
  }

  std::string table(Cells heading) const {
    heading.emplace_back("last step");
    std::vector<Cells> cells{heading};
    for (const auto& [name, values] : rows_) {
      Cells& line = cells.emplace_back(Cells{name});
      for (const double value : values) line.push_back(rounded(value));
      const double before = values[values.size() - 2];
      line.push_back(before > 0 ? "x" + rounded(values.back() / before) : "");
    }
    return markdown_table(cells);
  }

 private:
  struct Row {
    std::string name;
    std::vector<double> values;
  };
  std::vector<Row> rows_;
};

TriangleMesh ball_of(std::uint32_t triangles) {
  return samples::sphere(1, static_cast<int>(std::lround(std::sqrt(triangles / 8.0))));
}

/// The same at every size: random turns, this far from the origin.
std::vector<Pose> poses_at(double length) {
  test::Random random(1);
  std::vector<Pose> poses(20);
  for (Pose& pose : poses) {
    pose = random.pose(0);
    pose.translation() = length * random.direction();
  }
  return poses;
}

void measure_meshes(std::uint32_t triangles, Figures& figures) {
  const TriangleMesh mesh = ball_of(triangles);
  for (const std::string format : {"stl", "ply", "obj"}) {
    const ScratchFile file(mesh, "." + format);
    figures.time_and_weigh("load ." + format, [&] { load_mesh(file.path()); });
  }
  std::optional<Model> built;
  figures.time_and_weigh("build", [&] { built.emplace(mesh); });
  const Model& model = *built;
  figures.add("model, MB", model.bytes() / 1e6);

  const auto time_at = [&](const std::string& name, double length, const auto& query) {
    const std::vector<Pose> poses = poses_at(length);
    figures.time(
        name, [&] { std::ranges::for_each(poses, query); }, poses.size());
  };
  const auto meet = [&](const Pose& pose) { intersects(model, still, model, pose); };
  time_at("`intersects`, crossing", 1.5, meet);
  time_at("`intersects`, 0.001 apart", 2.001, meet);
  time_at("`distance`, 0.001 apart", 2.001,
          [&](const Pose& pose) { distance(model, still, model, pose); });
  std::size_t pairs = 0;
  time_at("all pairs", 1.5, [&](const Pose& pose) {
    pairs = intersecting_triangles(model, still, model, pose).size();
  });
  figures.add("pairs at the last pose", pairs);
  figures.time("`self_intersections`", [&] { self_intersections(model); });
}

/// The model's copy at `near_miss` does not meet it.
void measure_hard_mesh(const std::string& name, const TriangleMesh& mesh, const Pose& near_miss,
                       Figures& figures) {
  std::optional<Model> built;
  figures.time(name + ": build", [&] { built.emplace(mesh); });
  const Model& model = *built;
  const Model knot(samples::knot());
  figures.time(name + ": `intersects`", [&] {
    if (intersects(model, still, model, near_miss)) throw std::logic_error(name + " is no miss");
  });
  figures.time(name + ": `distance`", [&] { distance(model, still, model, near_miss); });
  figures.time(name + ": all pairs", [&] { intersecting_triangles(model, still, knot, still); });
  figures.time(name + ": self", [&] { count_self_intersections(model, SIZE_MAX); });
}

void measure_polygon(const std::string& name, std::span<const Vec3> corners, Figures& figures) {
  const ScratchFile file(corners);
  TriangleMesh mesh;
  figures.time(name + ": load", [&] { mesh = load_mesh(file.path()); });
  measure_hard_mesh(name, mesh, moved_to({0.1, 0, 0.001}) * Eigen::AngleAxisd(1, Vec3::UnitZ()),
                    figures);
}

void measure_hard_input(std::uint32_t size, Figures& figures) {
  const TriangleMesh triangle{{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {{0, 1, 2}}};
  measure_hard_mesh("identical", test::with_repeats(triangle, 0, size - 1),
                    moved_to({1.001, 0, 0}) * Eigen::AngleAxisd(std::numbers::pi, Vec3::UnitZ()),
                    figures);
  const Model layers(test::stacked(triangle, size, 1e-12, {1e-6, 1e-6, 0}, 0));
  figures.time("nearly identical: self", [&] { count_self_intersections(layers, SIZE_MAX); });
  const Motion spin = Motion::from_velocities(still, {2e-5, 0, 0}, 0.09 * size * Vec3(1e-7, 0, 1));
  figures.time("a wobbling cone: `time_of_impact`", [&] {
    time_of_impact(Cone(1, 1e-4), spin, Ellipsoid(1e-3, 1, 1), moved_to({1.00101, 0, 0}));
  });
  measure_hard_mesh("one huge", test::with_huge_triangle(ball_of(size), 1e12, -5),
                    moved_to(2.001 * Vec3(0.8, 0, 0.6)), figures);

  std::vector<Vec3> corners = test::polygon_corners(size);
  measure_polygon("convex polygon", corners, figures);
  for (std::uint32_t i = 0; i < size; i += 2) corners[i] *= 1 - 10.0 / size;
  measure_polygon("toothed polygon", corners, figures);

  const std::vector<Vec3> prism = test::prism_corners(size);
  figures.time("hull of a prism: build", [&] { const ConvexHull hull(prism); });
}

/// Random poses, one to each `volume`.
std::vector<Pose> scattered(std::uint32_t count, double volume, std::uint64_t seed) {
  test::Random random(seed);
  std::vector<Pose> poses(count);
  for (Pose& pose : poses) pose = random.pose(std::cbrt(volume * count) / 2);
  return poses;
}

void measure_scene(std::uint32_t count, Figures& figures) {
  const std::array<Shape, 3> shapes{Sphere(0.5), Box(1, 0.7, 0.5), Capsule(0.2, 0.8)};
  std::vector<Pose> poses = scattered(count, 4, 2);
  Scene scene;
  std::vector<Scene::Handle> bodies(count);
  figures.time_and_weigh("add all, and find the overlaps", [&] {
    scene = Scene();
    for (std::uint32_t i = 0; i < count; ++i) bodies[i] = scene.add(shapes[i % 3], poses[i], {i});
    scene.overlapping_pairs();
  });
  test::Random random(3);
  figures.time("move all, and find the overlaps", [&] {
    for (Pose& pose : poses) pose.translation() += random.point(0.02);
    scene.move_all(bodies, poses);
    scene.overlapping_pairs();
  });
  std::size_t pairs = 0;
  figures.time("`colliding_pairs`", [&] { pairs = scene.colliding_pairs().size(); });
  figures.add("pairs", pairs);
  figures.time("1,000 rays", [&] {
    for (int i = 0; i < 1000; ++i)
      scene.cast_ray({random.point(std::cbrt(count) / 2), random.direction()});
  });
}

/// Piles of five rings, which land and settle within the steps.
void measure_world(std::uint32_t count, Figures& figures) {
  constexpr std::size_t steps = 40;
  const Model ring(samples::torus(0.1, 0.03, 24, 10), {.solid = true});
  World start({.sleeping = false});
  start.add(HalfSpace(Vec3::UnitZ(), 0), {.type = BodyType::fixed});
  test::Random random(4);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t level = i % 5, column = i / 5 % 10, row = i / 50;
    const Vec3 place(0.3 * column, 0.3 * row, 0.04 + 0.07 * level);
    start.add(ring, {.pose = moved_to(place + random.point(0.004))});
  }
  std::size_t points = 0;
  const Work run = [&] {
    World world = start;
    for (std::size_t i = 0; i < steps; ++i) world.step(1.0 / 120);
    points = world.contacts().size();
  };
  figures.time("step", run, steps);
  figures.add("contact points at the end", points);
}

void measure_compound(std::uint32_t count, Figures& figures) {
  std::vector<Compound::Part> parts;
  for (const Pose& pose : scattered(count, 64, 5)) parts.push_back({Box(1, 0.7, 0.5), pose});
  std::optional<Compound> built;
  figures.time("build", [&] { built.emplace(parts); });
  const std::vector<Pose> probes = scattered(100, 0.1 * count, 6);
  const auto time_probes = [&](const std::string& name, const auto& query) {
    figures.time(
        name, [&] { std::ranges::for_each(probes, query); }, probes.size());
  };
  time_probes("`distance` to a ball",
              [&](const Pose& pose) { distance(*built, still, Sphere(0.5), pose); });
  time_probes("`time_of_impact` of a ball", [&](const Pose& pose) {
    time_of_impact(*built, still, Sphere(0.1), Motion(pose, moved_to({1, 0, 0}) * pose));
  });
}

struct Experiment {
  std::string name, unit;
  std::vector<std::uint32_t> sizes;
  void (*measure)(std::uint32_t, Figures&);
};

void run_experiments(const std::string& filter) {
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const std::vector<Experiment> experiments{
      {"meshes", "triangles", {100'000, 1'000'000, 10'000'000}, measure_meshes},
      {"hard input", "triangles or corners", {10'000, 100'000}, measure_hard_input},
      {"scenes", "bodies", {100'000, 1'000'000}, measure_scene},
      {"worlds", "rings", {100, 1000}, measure_world},
      {"compounds", "parts", {1000, 10'000}, measure_compound}};
  const auto is_picked = [&](const Experiment& one) { return one.name.starts_with(filter); };
  if (std::ranges::none_of(experiments, is_picked))
    throw std::invalid_argument("no table's name starts with '" + filter + "'");
  std::cout << "Processor time on one thread of " << processor_name() << ".\n";
  for (const auto& [name, unit, sizes, measure] : experiments | std::views::filter(is_picked)) {
    Figures figures;
    Cells heading{unit};
    for (const std::uint32_t size : sizes) {
      heading.push_back(grouped(size));
      measure(size, figures);
    }
    std::cout << "\n## " << name << "\n\n" << figures.table(heading) << std::flush;
  }
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  try {
    graze::bench::run_experiments(argc > 1 ? argv[1] : "");
  } catch (const std::exception& error) {
    std::cerr << "bench_scaling: " << error.what() << '\n';
    return 2;
  }
}
