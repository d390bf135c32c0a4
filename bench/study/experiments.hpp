#pragma once

// The experiments of docs/obb-and-aabb.md.

#include <array>
#include <string>

#include "study/scenes.hpp"

namespace graze::study {

struct Figures {
  std::string markdown;
  std::string svg;  ///< Empty if there is no plot.
};

Figures box_tightness();
Figures sphere_gaps();
Figures piston_clearances();
Figures box_test_operations();
Figures tree_costs();
Figures query_costs();

inline constexpr std::array layouts{Layout::binary, Layout::wide};
inline constexpr std::array box_types{BoxType::obb, BoxType::aabb};

inline std::string name_of(Layout layout) { return layout == Layout::binary ? "binary" : "wide"; }
inline std::string name_of(BoxType type) { return type == BoxType::obb ? "OBB" : "AABB"; }

/// The scene of `b` near first contact with `a`, as in the benchmark.
MeshScene near_contact(const TriangleMesh& a, const TriangleMesh& b);

/// The time to find all meeting triangles at one pose, averaged over the scene.
double microseconds_a_query(const MeshScene& scene, TreeKind kind);

}  // namespace graze::study
