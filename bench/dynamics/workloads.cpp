#include "dynamics/workloads.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <stdexcept>
#include <string>

#include "dynamics/graze_types.hpp"
#include "dynamics/jointed_piles.hpp"
#include "graze/io.hpp"
#include "graze/mass.hpp"
#include "graze/scene_file.hpp"
#include "harness/program.hpp"
#include "support/random.hpp"
#include "workloads/stored.hpp"

namespace graze::bench {
namespace {

namespace fs = std::filesystem;

constexpr int bundled_rings = 100;
constexpr std::size_t steps_of_rings = 1200, steps_of_other_piles = 360;
constexpr double most_seconds_of_bundled_rings = 100, most_seconds_of_other_piles = 20;

/// Sectors around z. The hulls of 16 reach 8 mm into a ring's hole, and those of 8 reach 30 mm.
std::vector<StoredMesh> ring_pieces(const StoredMesh& ring) {
  constexpr int count = 16;
  constexpr double turn = 2 * std::numbers::pi, sector = turn / count;
  std::vector<StoredMesh> pieces(count);
  for (int piece = 0; piece < count; ++piece) {
    for (const auto& vertex : ring.vertices) {
      const double from_middle = std::atan2(vertex[1], vertex[0]) - (piece + 0.5) * sector;
      if (std::abs(std::remainder(from_middle, turn)) < 0.501 * sector)
        pieces[piece].vertices.push_back(vertex);
    }
  }
  return pieces;
}

/// The pieces of `mug.ply` are `mug_h0.stl`, `mug_h1.stl` and so on.
std::vector<StoredMesh> pieces_beside(const fs::path& file) {
  std::vector<StoredMesh> pieces;
  for (;;) {
    const fs::path piece =
        file.parent_path() / (file.stem().string() + "_h" + std::to_string(pieces.size()) + ".stl");
    if (!exists(piece)) return pieces;
    pieces.push_back(stored(load_mesh(piece)));
  }
}

/// The file among `files` that the model was read from.
fs::path source_of(const Model& model, const std::vector<fs::path>& files) {
  const std::array<Vec3, 3> first = model.triangle(0);
  for (const fs::path& file : files) {
    const TriangleMesh mesh = load_mesh(file);
    if (mesh.triangles.size() == model.triangle_count() &&
        mesh.vertices[mesh.triangles[0][0]] == first[0])
      return file;
  }
  throw std::runtime_error("a pile's mesh must come from a file, unscaled");
}

PileShape pile_shape(const Shape& shape, const SceneFile& scene) {
  PileShape made;
  if (const auto* floor = shape.get_if<HalfSpace>()) {
    made.form = PileShape::Form::half_space;
    Vec3::Map(made.normal.data()) = floor->normal().normalized();
    made.offset = floor->offset() / floor->normal().norm();
  } else if (const auto* model = shape.get_if<Model>()) {
    made.form = PileShape::Form::mesh;
    made.mesh = stored(model->mesh());
    made.is_solid = model->options().solid;
    made.pieces = pieces_beside(source_of(*model, scene.mesh_paths));
    if (!made.pieces.empty()) Vec3::Map(made.center_of_mass.data()) = mass_properties(shape).center;
  } else {
    made.primitive = stored_primitive(shape);
  }
  return made;
}

/// Takes a scene's shapes, poses and masses. All else is as `Pile` says.
Pile read_pile(const fs::path& file) {
  const SceneFile scene = load_scene(file);
  Pile pile{{}, {}, most_seconds_of_other_piles};
  std::map<const void*, std::size_t> places;
  for (const auto& [shape, options, has_shape, keyframes] : scene.bodies) {
    const auto [place, is_new] = places.emplace(shape.identity(), places.size());
    if (is_new) pile.shapes.push_back(pile_shape(shape, scene));
    PileBody& body =
        pile.bodies.emplace_back(PileBody{place->second, body_pose(Pose(options.pose))});
    if (options.type == BodyType::dynamic)
      body.mass = options.mass ? *options.mass : mass_properties(shape, options.density).mass;
  }
  return pile;
}

/// The bundled scene, whose first body is the bowl. For more rings the bowl grows in proportion,
/// and so does their lattice: square layers, 1.3 apart, from 0.4 of the bowl's radius below its
/// rim.
Pile rings_in_bowl(int count) {
  Pile pile = read_pile(fs::path(GRAZE_SCENES_DIR) / "bowl.json");
  PileShape &bowl = pile.shapes.at(0), &ring = pile.shapes.at(1);
  ring.pieces = ring_pieces(ring.mesh);
  if (count == bundled_rings) {
    pile.most_seconds = most_seconds_of_bundled_rings;
    return pile;
  }
  const double scale = std::cbrt(1.0 * count / bundled_rings);
  for (auto& vertex : bowl.mesh.vertices) Vec3::Map(vertex.data()) *= scale;
  constexpr double spacing = 1.3;
  const int side = static_cast<int>(5 * scale);
  const auto across = [&](int index) { return spacing * (index % side - (side - 1) / 2.0); };
  test::Random random(1);
  pile.bodies.resize(1 + count, PileBody(pile.bodies.back()));
  for (int i = 0; i < count; ++i) {
    const int layer = i / (side * side);
    const Pose place(
        Eigen::Translation3d(across(i), across(i / side), spacing * layer - 2 * scale));
    pile.bodies[1 + i].start = body_pose(place * random.pose(0));
  }
  return pile;
}

}  // namespace

std::vector<Workload> pile_workloads(const fs::path& scene_folder) {
  std::vector<Workload> workloads;
  const auto add = [&](const std::string& name, const Pile& pile, std::size_t steps) {
    Workload& workload = workloads.emplace_back(Workload{WorkloadKind::pile, name, {}, {}, {}});
    workload.pile = pile;
    workload.query_count = steps;
  };
  for (const int rings : {bundled_rings, 300, 1000})
    add(std::to_string(rings) + " rings", rings_in_bowl(rings), steps_of_rings);
  for (const std::string name :
       {"pyramid", "spheres", "small_spheres", "capsules", "bin10", "bin25", "bin50"}) {
    const fs::path file = scene_folder / (name + ".json");
    if (exists(file)) {
      add(name, read_pile(file), steps_of_other_piles);
    } else {
      say_skipped("A pile", file);
    }
  }
  const auto add_jointed = [&](const std::string& name, Pile pile) {
    pile.most_seconds = most_seconds_of_other_piles;
    add(name, pile, steps_of_other_piles);
  };
  add_jointed("100 chains", hanging_chains(100, 20));
  add_jointed("100 ragdolls", falling_ragdolls(100));
  for (const int links : {10, 100, 1000})
    add_jointed("chain of " + std::to_string(links), hanging_chains(1, links));
  return workloads;
}

}  // namespace graze::bench
