#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "graze/mesh.hpp"
#include "graze/pose.hpp"

namespace graze {

namespace detail {
struct ModelData;
}

/// The boxes of a model's tree. The choice changes speed and memory, never an answer.
enum class BoxType {
  obb,   ///< Each box is turned to fit its triangles.
  aabb,  ///< Each box is aligned with the mesh's own axes.
};

/// How a mesh becomes a `Model`.
struct ModelOptions {
  /// Gives the mesh an inside: the points around which its winding number is not zero. Cracks and
  /// small holes are closed first, as docs/solids-and-rays.md describes.
  bool solid = false;
  /// Multiplies the vertices, axis by axis. A negative factor mirrors; none may be zero. For one
  /// factor, write `Vec3::Constant(factor)`.
  Vec3 scale = Vec3::Ones();
  /// Oriented boxes fit more tightly; aligned ones take less memory.
  BoxType box_type = BoxType::obb;
  /// Builds a rougher tree in less time, for a mesh that meets only a few queries. Those are then
  /// slower, and give the same answers.
  bool quick_build = false;
};

/// A triangle mesh and its tree of boxes. It is immutable, copies share their data, and any
/// number of threads may query it at once.
class Model {
 public:
  /// Builds the tree, on TBB's threads if the mesh is large. Throws `Error` for an empty mesh, a
  /// vertex that is not finite, an index out of range, a bad scale, or a solid that encloses
  /// nothing.
  explicit Model(TriangleMesh mesh, const ModelOptions& options = {});

  // Moving copies, so that no model is ever left empty.
  Model(const Model&) = default;
  Model& operator=(const Model&) = default;

  /// Those that it was built with.
  const ModelOptions& options() const;
  /// That of the given mesh: no triangle is dropped.
  std::size_t triangle_count() const;

  /// The corners of one triangle, scaled, in the model's frame. Throws `Error` if there is none at
  /// `index`.
  std::array<Vec3, 3> triangle(std::size_t index) const;

  /// A copy of the scaled mesh, with its triangles in the caller's order. Equal vertices may be
  /// merged.
  TriangleMesh mesh() const;

  /// The same triangles with their vertices moved, for a mesh that deforms. It answers as a new
  /// `Model` with these `options()` would, so the scale applies to `vertices` too. There is one for
  /// each vertex of the mesh that was given, or else for each of `mesh()`. The tree is refitted,
  /// which is far quicker than building one, and is rebuilt once it has grown poor. Throws `Error`
  /// for another count, and wherever the constructor would.
  [[nodiscard]] Model refitted(std::span<const Vec3> vertices) const;

  /// The same as `*this = refitted(vertices)`, so copies keep the old shape. If there is no copy,
  /// the memory is used again. As with any assignment, no other thread may be using this object.
  void refit(std::span<const Vec3> vertices);

  /// All the memory that the model holds, its mesh included. It grows a little at the first query
  /// that involves a solid, and by more at the first `contacts`.
  std::size_t bytes() const;

 private:
  friend struct detail::ModelData;
  Model() = default;

  std::shared_ptr<const detail::ModelData> data_;
};

}  // namespace graze
