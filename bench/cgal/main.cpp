#include <CGAL/AABB_traits.h>
#include <CGAL/AABB_tree.h>
#include <CGAL/AABB_triangle_primitive.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/orient_polygon_soup.h>
#include <CGAL/Polygon_mesh_processing/polygon_soup_to_polygon_mesh.h>
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <CGAL/Simple_cartesian.h>
#include <CGAL/Surface_mesh.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "one_mesh/cases.hpp"

namespace graze::bench {
namespace {

class CgalFinder {
 public:
  explicit CgalFinder(const StoredMesh& mesh) {
    const auto corner = [&](std::uint32_t i) {
      return Kernel::Point_3(mesh.vertices[i][0], mesh.vertices[i][1], mesh.vertices[i][2]);
    };
    for (const auto& [a, b, c] : mesh.triangles)
      triangles_.emplace_back(corner(a), corner(b), corner(c));
    tree_.rebuild(triangles_.begin(), triangles_.end());
    tree_.accelerate_distance_queries();
  }

  double distance(const StoredPoint& point) const {
    return std::sqrt(tree_.squared_distance(Kernel::Point_3(point[0], point[1], point[2])));
  }

 private:
  using Kernel = CGAL::Simple_cartesian<double>;
  using Triangles = std::vector<Kernel::Triangle_3>;
  using Primitive = CGAL::AABB_triangle_primitive<Kernel, Triangles::iterator>;

  Triangles triangles_;
  CGAL::AABB_tree<CGAL::AABB_traits<Kernel, Primitive>> tree_;
};

class CgalCrosser {
 public:
  explicit CgalCrosser(const StoredMesh& stored) {
    std::map<std::array<double, 3>, std::size_t> numbers;
    std::vector<Point> points;
    std::vector<std::vector<std::size_t>> faces;
    for (const auto& triangle : stored.triangles) {
      std::vector<std::size_t>& face = faces.emplace_back();
      for (const std::uint32_t corner : triangle) {
        const auto& position = stored.vertices[corner];
        const auto [entry, is_new] = numbers.try_emplace(position, points.size());
        if (is_new) points.emplace_back(position[0], position[1], position[2]);
        face.push_back(entry->second);
      }
      // CGAL's meshes cannot hold a face that repeats a vertex.
      for (std::size_t i = 1; i < 3; ++i) {
        if (std::count(face.begin(), face.end(), face[i]) == 1) continue;
        const Point repeated = points[face[i]];
        points.push_back(repeated);
        face[i] = points.size() - 1;
      }
    }
    CGAL::Polygon_mesh_processing::orient_polygon_soup(points, faces);
    CGAL::Polygon_mesh_processing::polygon_soup_to_polygon_mesh(points, faces, mesh_);
  }

  void find() {
    pairs_.clear();
    CGAL::Polygon_mesh_processing::self_intersections(mesh_, std::back_inserter(pairs_));
  }

  Answer answer() const {
    Answer all;
    for (const auto& [a, b] : pairs_) {
      if (a != b && !only_touch(a, b)) all.add_pair(std::min(a, b), std::max(a, b));
    }
    return all;
  }

 private:
  using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
  using Point = Kernel::Point_3;
  using Mesh = CGAL::Surface_mesh<Point>;

  /// CGAL's mesh splits the vertices at which it is not a manifold, and its faces then meet there.
  /// Graze compares corners by position, so this leaves out those that meet nowhere else.
  bool only_touch(Mesh::Face_index first, Mesh::Face_index second) const {
    std::vector<Point> a, b, shared;
    for (const auto v : mesh_.vertices_around_face(mesh_.halfedge(first)))
      a.push_back(mesh_.point(v));
    for (const auto v : mesh_.vertices_around_face(mesh_.halfedge(second))) {
      (std::erase(a, mesh_.point(v)) > 0 ? shared : b).push_back(mesh_.point(v));
    }
    if (shared.size() == 2) {
      return !CGAL::coplanar(shared[0], shared[1], a[0], b[0]) ||
             CGAL::coplanar_orientation(shared[0], shared[1], a[0], b[0]) != CGAL::POSITIVE;
    }
    const auto far_edge_meets = [&](const auto& edge, const auto& other) {
      return CGAL::do_intersect(Kernel::Segment_3(edge[0], edge[1]),
                                Kernel::Triangle_3(shared[0], other[0], other[1]));
    };
    return shared.size() == 1 && !far_edge_meets(a, b) && !far_edge_meets(b, a);
  }

  Mesh mesh_;
  std::vector<std::pair<Mesh::Face_index, Mesh::Face_index>> pairs_;
};

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  std::vector<Case> cases;
  const OneMeshCases cgal{cases, "CGAL", ""};
  cgal.add_points<CgalFinder>();
  cgal.add("self", crossing_trial<CgalCrosser>);
  return run_cases(argc, argv, "CGAL " CGAL_VERSION_STR, cases);
}
