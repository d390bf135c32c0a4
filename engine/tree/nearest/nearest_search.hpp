#pragma once

// Searches a tree for the triangles nearest to another tree or to a convex shape. Floats give only
// lower bounds; a sink measures each triangle that they cannot rule out. The walks take the same
// steps on every instruction set, and allocate nothing.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "graze/query.hpp"
#include "tree/relative_frames.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// Planes that part the two sides by as much as possible rule out most of what boxes cannot.
/// A triangle's height above this one is at least `offset - reach`, where a side's reach is the
/// greatest `direction[side] . x` over its points x, in its normalised frame.
struct PartingPlane {
  std::array<Float3, 2> direction{};
  float offset = -std::numeric_limits<float>::infinity();
};

/// What a search knows so far. Its floats are distances less `origin_`, in units of `unit_`, so
/// that they keep their precision for shapes that are very far apart.
class SearchState {
 public:
  /// The sides are at least `origin` apart. `rounding` is that of their world coordinates.
  SearchState(double origin, double unit, double rounding);

  /// From now on, whatever is further than `distance` is of no interest.
  void set_limit(double distance);
  /// The same, but what is nearer by no more than rounding may be left out, unless it touches.
  void set_best(double distance);
  void stop() { limit_ = -std::numeric_limits<float>::infinity(); }

  /// Along the unit vector `normal`, from tree `a` towards tree `b`.
  void set_plane(const Point& normal, const PlacedTree& a, const PlacedTree& b);

  /// The convex shape lies behind the plane through `point` with this unit normal. The tree is
  /// side 1. There are two slots.
  void set_plane(int slot, const Point& normal, const Point& point, const PlacedTree& tree);

  float limit() const { return limit_; }
  bool is_stopped() const { return limit_ == -std::numeric_limits<float>::infinity(); }
  double origin() const { return origin_; }
  double in_units(double length) const { return length * inverse_unit_; }
  const PartingPlane& plane(int slot) const { return planes_[slot]; }

  /// Turns a length in a normalised frame into a float of this search: `(length - start) * factor`.
  struct Conversion {
    float start, factor;
  };
  Conversion conversion_from(const RelativeFrame& frame) const;

 private:
  Float3 direction_in(const PlacedTree& side, const Point& normal) const;
  float offset_for(double height) const;

  double origin_;
  double inverse_unit_;
  double rounding_;
  float limit_ = std::numeric_limits<float>::max();
  std::array<PartingPlane, 2> planes_;
};

class NearestSink {
 public:
  /// Measures a pair of triangles, and updates the state. For a convex shape `a` is `no_index`.
  virtual void take(std::uint32_t a, std::uint32_t b) = 0;

  /// These pairs may be taken soon, so their vertices can be fetched meanwhile.
  virtual void expect(std::span<const std::array<std::uint32_t, 2>> /*pairs*/) const {}

 protected:
  ~NearestSink() = default;
};

/// A convex shape, as the points within `rounding` of a box.
struct RoundedBox {
  ModelFrame frame;  // Of the box's limits.
  const Placement& placement;
  double rounding;
};

/// The state for a search between two shapes with these frames.
SearchState start_search(const ModelFrame& a, const Placement& place_a, const ModelFrame& b,
                         const Placement& place_b, double rounding_radius = 0);

/// Returns how many pairs of boxes it opened.
std::size_t search_nearest(const Tree& a, const Tree& b, const std::array<RelativeFrame, 2>& frames,
                           const SearchState& state, NearestSink& sink, WalkCounts* counts);

class SearchFront;

/// The same search, from the pairs of `front` that are due. It goes breadth first, so the state
/// needs a limit that is close to the answer. It leaves the front whole, unless that gives up.
void search_front(const Tree& a, const Tree& b, const std::array<RelativeFrame, 2>& frames,
                  const SearchState& state, NearestSink& sink, SearchFront& front);

inline void search_nearest(const PlacedTree& a, const PlacedTree& b, const SearchState& state,
                           NearestSink& sink, WalkCounts* counts) {
  search_nearest(a.tree, b.tree,
                 relative_frames(a.tree.frame, a.placement, b.tree.frame, b.placement), state, sink,
                 counts);
}

/// Without a box, only the state's planes bound the shape, as for a half-space.
void search_nearest(const RoundedBox* shape, const PlacedTree& tree, const SearchState& state,
                    NearestSink& sink, WalkCounts* counts);

}  // namespace graze::detail
