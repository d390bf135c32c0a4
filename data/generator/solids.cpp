#include <cmath>

#include "lattice_mesh.hpp"
#include "samples.hpp"
#include "surfaces.hpp"

namespace graze::samples {
namespace {

void add_cube_face(LatticeMesh& cube, int axis, int side, int divisions) {
  const auto at = [&](int i, int j) {
    LatticePoint point{};
    point[axis] = side * divisions;
    point[(axis + 1) % 3] = 2 * i - divisions;
    point[(axis + 2) % 3] = 2 * j - divisions;
    return point;
  };
  for (int i = 0; i < divisions; ++i) {
    for (int j = 0; j < divisions; ++j) {
      cube.add(at(i, j), at(i + 1, j), at(i + 1, j + 1), side < 0);
      cube.add(at(i, j), at(i + 1, j + 1), at(i, j + 1), side < 0);
    }
  }
}

void add_octahedron_face(LatticeMesh& octahedron, const LatticePoint& signs, int divisions) {
  const auto at = [&](int i, int j) {
    return LatticePoint{signs[0] * i, signs[1] * j, signs[2] * (divisions - i - j)};
  };
  const bool mirrored = signs[0] * signs[1] * signs[2] < 0;
  for (int i = 0; i < divisions; ++i) {
    for (int j = 0; i + j < divisions; ++j) {
      octahedron.add(at(i, j), at(i + 1, j), at(i, j + 1), mirrored);
      if (i + j + 1 < divisions) {
        octahedron.add(at(i + 1, j), at(i + 1, j + 1), at(i, j + 1), mirrored);
      }
    }
  }
}

}  // namespace

TriangleMesh box(const Vec3& size, int divisions) {
  require((size.array() > 0).all() && divisions >= 1, "a box needs positive sizes and divisions");
  LatticeMesh cube;
  for (int face = 0; face < 6; ++face) add_cube_face(cube, face / 2, face % 2 ? 1 : -1, divisions);
  TriangleMesh mesh = cube.take();
  for (Vec3& vertex : mesh.vertices) vertex = (vertex / (2.0 * divisions)).cwiseProduct(size);
  return mesh;
}

TriangleMesh sphere(double radius, int divisions) {
  require(radius > 0 && divisions >= 1, "a sphere needs a positive radius and divisions");
  LatticeMesh octahedron;
  for (int face = 0; face < 8; ++face) {
    add_octahedron_face(octahedron, {face & 1 ? -1 : 1, face & 2 ? -1 : 1, face & 4 ? -1 : 1},
                        divisions);
  }
  TriangleMesh mesh = octahedron.take();
  // The sine spaces the vertices by angle, which keeps the triangles near one size.
  const auto spread = [&](double steps) { return std::sin(pi / 2 * steps / divisions); };
  for (Vec3& vertex : mesh.vertices) vertex = radius * vertex.unaryExpr(spread).eval().normalized();
  return mesh;
}

TriangleMesh torus(double radius, double tube_radius, int segments, int sides) {
  require(tube_radius > 0 && tube_radius < radius, "a torus needs 0 < tube_radius < radius");
  require(segments >= 3, "a torus needs at least 3 segments");
  std::vector<Vec3> path(segments);
  for (int i = 0; i < segments; ++i) path[i] = polar(radius, 2 * pi * i / segments);
  return tube(path, tube_radius, sides);
}

TriangleMesh chain_link(double straight, double radius, double tube_radius, int segments,
                        int sides) {
  require(straight > 0 && tube_radius > 0 && tube_radius < radius,
          "a chain link needs straight > 0 and 0 < tube_radius < radius");
  require(segments >= 8, "a chain link needs at least 8 segments");
  const int steps = segments / 2;
  std::vector<Vec3> path;
  for (const double end : {1.0, -1.0}) {
    for (int i = 0; i <= steps; ++i) {
      path.emplace_back(end * (polar(radius, pi * i / steps - pi / 2) + Vec3(straight / 2, 0, 0)));
    }
  }
  return tube(path, tube_radius, sides);
}

TriangleMesh knot(double radius, int segments, int sides) {
  require(radius > 0 && segments >= 24, "a knot needs a positive radius and at least 24 segments");
  std::vector<Vec3> path(segments);
  for (int i = 0; i < segments; ++i) {
    const double t = 2 * pi * i / segments;
    path[i] = radius / 3 * (polar(1, t, std::sin(3 * t)) + polar(2, pi - 2 * t));
  }
  return tube(path, 0.13 * radius, sides);
}

TriangleMesh bowl(double radius, double thickness, int segments) {
  require(thickness > 0 && thickness < radius, "a bowl needs 0 < thickness < radius");
  require(segments >= 4, "a bowl needs at least 4 segments");
  const int steps = segments / 4;
  std::vector<ProfilePoint> profile;
  const auto add = [&](double from_center, int step) {
    const double angle = pi / 2 * step / steps;
    profile.push_back({from_center * std::sin(angle), -from_center * std::cos(angle)});
  };
  for (int step = 0; step <= steps; ++step) add(radius, step);
  for (int step = steps; step >= 0; --step) add(radius - thickness, step);
  return revolve(profile, segments);
}

}  // namespace graze::samples
