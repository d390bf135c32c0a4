#include <algorithm>
#include <cmath>
#include <vector>

#include "lattice_mesh.hpp"
#include "samples.hpp"
#include "surfaces.hpp"

namespace graze::samples {
namespace {

// A lattice point is a column around the axis, a level and a wall. A helix rises by one level a
// column, so it leaves the end faces exactly at a vertex.
enum Wall { on_axis, on_thread, on_hexagon };

// A line around the part: a helix if it is on the thread. Its level is that at column 0.
struct Seam {
  Wall wall;
  int level;
};

// The ISO profile, in sixteenths of the pitch: a crest up to 2, a flank, a root from 7 to 11, and
// a flank. The flanks stand at 60 degrees to the axis.
constexpr std::array profile_corners{0, 2, 7, 11};

double thread_depth(double sixteenths) {
  const double along_flank = std::clamp(std::min(sixteenths - 2, 16 - sixteenths), 0.0, 5.0);
  return along_flank / 16 * std::sqrt(3.0);
}

void validate(const ThreadDesign& design) {
  require(design.pitch > 0 && design.pitch < design.radius, "a thread needs 0 < pitch < radius");
  require(design.clearance >= 0 && design.clearance < design.pitch / 2,
          "a thread needs a clearance from 0 to half its pitch");
  require(design.bolt_turns >= 1 && design.nut_turns >= 1, "a thread needs at least 1 turn");
  require(design.segments > 0 && design.segments % 48 == 0,
          "a thread needs a multiple of 48 segments");
}

// The first helix lies wholly below the thread and the last wholly above it.
void add_helices(std::vector<Seam>& seams, int turns, int segments) {
  for (int turn = -1; turn <= turns; ++turn) {
    for (const int corner : profile_corners) {
      seams.push_back({on_thread, turn * segments + corner * segments / 16});
    }
  }
}

// Helices are flattened onto the end faces, and triangles that so collapse are left out.
TriangleMesh skin_seams(const std::vector<Seam>& seams, int turns, int segments, bool mirrored) {
  const auto at = [&](const Seam& seam, int column) {
    const int level =
        seam.wall == on_thread ? std::clamp(seam.level + column, 0, turns * segments) : seam.level;
    return LatticePoint{seam.wall == on_axis ? 0 : column % segments, level, seam.wall};
  };
  LatticeMesh mesh;
  for (std::size_t i = 0; i + 1 < seams.size(); ++i) {
    for (int column = 0; column < segments; ++column) {
      const LatticePoint a = at(seams[i], column), b = at(seams[i], column + 1);
      const LatticePoint c = at(seams[i + 1], column + 1), d = at(seams[i + 1], column);
      if (a != b && b != c) mesh.add(a, b, c, mirrored);
      if (c != d && d != a) mesh.add(a, c, d, mirrored);
    }
  }
  return mesh.take();
}

TriangleMesh off_the_lattice(TriangleMesh mesh, const ThreadDesign& design, double crest_radius) {
  for (Vec3& vertex : mesh.vertices) {
    const double turn = vertex.x() / design.segments, pitches = vertex.y() / design.segments;
    double radius = 0;
    const auto wall = static_cast<int>(vertex.z());
    if (wall == on_thread) {
      radius = crest_radius - design.pitch * thread_depth(16 * std::fmod(pitches - turn + 1, 1));
    } else if (wall == on_hexagon) {
      radius = 1.6 * design.radius / std::cos(std::remainder(2 * pi * turn, pi / 3));
    }
    vertex = polar(radius, 2 * pi * turn, design.pitch * pitches);
  }
  return mesh;
}

}  // namespace

TriangleMesh bolt(const ThreadDesign& design) {
  validate(design);
  const int head = static_cast<int>(1.25 * design.radius / design.pitch * design.segments);
  std::vector<Seam> seams{{on_axis, -head}, {on_hexagon, -head}, {on_hexagon, 0}};
  add_helices(seams, design.bolt_turns, design.segments);
  seams.push_back({on_axis, design.bolt_turns * design.segments});
  return off_the_lattice(skin_seams(seams, design.bolt_turns, design.segments, false), design,
                         design.radius);
}

TriangleMesh nut(const ThreadDesign& design) {
  validate(design);
  std::vector<Seam> seams{{on_hexagon, design.nut_turns * design.segments}, {on_hexagon, 0}};
  add_helices(seams, design.nut_turns, design.segments);
  seams.push_back(seams.front());
  return off_the_lattice(skin_seams(seams, design.nut_turns, design.segments, true), design,
                         design.radius + design.clearance);
}

}  // namespace graze::samples
