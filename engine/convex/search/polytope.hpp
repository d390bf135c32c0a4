#pragma once

#include <cstddef>
#include <memory_resource>
#include <vector>

#include "convex/search/simplex.hpp"

namespace graze::detail::convex {

/// EPA's polytope, which grows inside the Minkowski difference. Its vertices lie on a grid, so that
/// its edges are exact, and doubtful sides are decided exactly. It is therefore always convex.
class Polytope {
 public:
  struct Face {
    Face(const Point& outward, double height, std::uint32_t p, std::uint32_t q, std::uint32_t r)
        : normal(outward), distance(height), corners{p, q, r} {}

    Point normal;  // Unit, outward.
    double distance;
    std::array<std::uint32_t, 3> corners;
    /// Across the edge from each corner to the next: four times the face there, plus its edge.
    std::array<std::uint32_t, 3> twins{};
    bool is_live = true;
  };

  /// No vertex will be farther out than `2 * extent`.
  Polytope(const std::array<Vertex, 4>& tetrahedron, double extent);

  /// The face whose plane is nearest the origin. It lasts until the next `expand`.
  const Face& nearest_face() const { return faces_[queue_.front().face]; }
  const std::pmr::vector<Face>& faces() const { return faces_; }

  /// Replaces the nearest face, and all others that `vertex` sees. Faces beyond `ceiling` are taken
  /// never to become the nearest. Returns false, with no change, if that face does not see it.
  bool expand(const Vertex& vertex, double ceiling);

  /// The point of `a` that goes with the foot of the nearest face.
  Point witness(double tolerance) const;

 private:
  struct Corner {
    Vertex vertex;
    std::uint32_t new_face;  // During an expansion, the one whose horizon edge starts here.
  };
  struct Queued {
    double distance;
    std::uint32_t face;
  };

  // Beyond this many vertices, which takes a deep overlap of round shapes, memory is allocated.
  static constexpr std::size_t usual_vertices = 100;
  static constexpr std::size_t usual_faces = 6 * usual_vertices;

  Vertex snapped(const Vertex& vertex) const;
  bool sees(const Face& face, const Point& point) const;
  void add_face(std::uint32_t p, std::uint32_t q, std::uint32_t r);
  void join(std::uint32_t edge, std::uint32_t twin);
  void enqueue(std::uint32_t face);

  double extent_;
  std::array<std::byte,
             usual_vertices*(sizeof(Corner) + 8) + usual_faces*(sizeof(Face) + sizeof(Queued))>
      buffer_;
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size(),
                                              std::pmr::new_delete_resource()};
  std::pmr::vector<Corner> corners_{&memory_};
  std::pmr::vector<Face> faces_{&memory_};
  std::pmr::vector<Queued> queue_{&memory_};  // A heap, whose top is live.
  std::pmr::vector<std::uint32_t> pending_{&memory_};
};

}  // namespace graze::detail::convex
