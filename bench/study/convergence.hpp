#pragma once

// How closely a tree's boxes follow a curved surface.

#include <vector>

#include "study/scenes.hpp"

namespace graze::study {

struct Sample {
  double x, y;
};

/// The `k` of the power law `y = c * x^k` that fits best, by least squares on the logarithms.
double exponent(const std::vector<Sample>& samples);

/// A mesh, and the distance of any point from the smooth surface that it stands for.
struct CurvedSurface {
  TriangleMesh mesh;
  double (*distance)(const Vec3&);
};

/// Both have a least radius of curvature of 1, and `8 * divisions^2` triangles.
CurvedSurface curved_sphere(int divisions);
CurvedSurface curved_torus(int divisions);

/// For each level of a tree: the mean diagonal of its boxes, and their mean greatest distance from
/// the surface. The power laws speak of patches, so levels are left out if their boxes wrap around
/// the surface (a diagonal over 1.5), or hold under four triangles, which may be flat.
std::vector<Sample> distance_by_size(const CurvedSurface& surface, TreeKind kind);

}  // namespace graze::study
