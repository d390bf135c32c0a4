#pragma once

// No mesh is nearer than its hull, so where two hulls' nearest points lie on the meshes, they are
// the meshes' nearest points too. Where one spans a hollow, the mesh is cut in two, and the hulls
// of the halves are tried. Halves are made when a query first needs them.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/function_ref.hpp"
#include "base/lazy.hpp"
#include "convex/hull/hull.hpp"
#include "mesh/indexed_mesh.hpp"

namespace graze::detail::robot {

/// The hull of what lies in one box of a mesh's frame, and the tree below it.
class HullTree {
 public:
  using Halves = std::array<std::unique_ptr<HullTree>, 2>;

  /// Eight corners, less `center()`.
  struct alignas(64) CornerPack {
    static constexpr std::uint32_t size = 8;

    double x[size], y[size], z[size];
  };
  /// With more corners, a table finds the farthest sooner than a pass over all.
  static constexpr std::uint32_t most_packed_corners = 128;

  /// Of a convex shape, which is one leaf.
  explicit HullTree(std::vector<Point> points);
  /// The mesh must outlive it.
  explicit HullTree(const IndexedMesh& mesh);
  HullTree(const IndexedMesh& mesh, const Bounds& cell, std::span<const std::uint32_t> triangles,
           int depth);

  /// Only the root has one.
  const HullData& hull() const { return *hull_; }
  /// Of the corners, less `center()`, unless they are packed.
  const convex::SupportTable& table() const { return *table_; }
  /// Repeats fill the last.
  std::span<const CornerPack> packs() const { return packs_; }
  const Point& center() const { return center_; }
  /// Less `center()`.
  Point corner(std::uint32_t index) const {
    if (packs_.empty()) return table_->point(index);
    const CornerPack& pack = packs_[index / CornerPack::size];
    const std::uint32_t lane = index % CornerPack::size;
    return {pack.x[lane], pack.y[lane], pack.z[lane]};
  }
  const Bounds& bounds() const { return bounds_; }
  /// The diagonal of its bounds.
  double size() const { return size_; }
  /// Whether it is convex, as one triangle is, and so has no halves.
  bool is_leaf() const { return triangles_.size() <= 1; }

  /// Whether a point lies on a triangle at the corner of this index, but for rounding.
  bool is_on_mesh(const Point& point, std::uint32_t index) const;

  /// Which half has all of the hull that lies in these bounds, or -1.
  int half_holding(const Bounds& part) const {
    if (cut_axis_ < 0) return -1;
    return part.max[cut_axis_] < cut_level_ ? 0 : part.min[cut_axis_] > cut_level_ ? 1 : -1;
  }
  const Halves& halves() const {
    return halves_.get([this] { return halved(); });
  }

 private:
  /// Both return the corners. Below the root, the points are distinct and in order.
  std::vector<Point> wrap(std::vector<Point> points);
  std::vector<Point> find_corners(std::vector<Point> points);
  Halves halved() const;

  std::vector<CornerPack> packs_;
  Point center_{};
  Bounds bounds_;
  double size_ = 0;
  int cut_axis_ = -1;  // Without one, the list of triangles is halved.
  double cut_level_ = 0;
  const convex::SupportTable* table_ = nullptr;  // That of `hull_`, or its own.
  std::unique_ptr<const HullData> hull_;
  std::unique_ptr<const convex::SupportTable> own_table_;
  Lazy<Halves> halves_;
  std::vector<std::uint32_t> triangles_;          // Those that reach into the cell.
  std::vector<std::uint32_t> fan_starts_, fans_;  // The triangles at each corner.
  const IndexedMesh* mesh_ = nullptr;
  Bounds cell_;
  int depth_ = 0;
};

struct HullQuery {
  std::array<const HullTree*, 2> trees;
  const Placement& at;  // The first mesh's frame, in that of the second.
  double limit;
  /// Whether the solids meet. It is asked only if their hulls do.
  FunctionRef<bool()> do_meet;
};

/// The nearest points of two meshes, in the frame of the second. The distance is infinite if it
/// exceeds the limit. It is empty if they meet or all but do, or if the search takes too long.
std::optional<ConvexSeparation> nearest_by_hulls(const HullQuery& query);

}  // namespace graze::detail::robot
