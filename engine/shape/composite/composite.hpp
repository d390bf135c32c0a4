#pragma once

// A composite is the union of parts that move as one. It shows them as a tree of boxes, which it
// need not store. Queries reach its parts only through this interface, so a new composite
// implements it and changes no query.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/function_ref.hpp"
#include "base/lazy.hpp"
#include "mesh/volume_moments.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

class Grid;

/// A place in a composite's tree. Only the composite knows what the fields mean, but for a part's
/// `index`. All zero is the root.
struct Branch {
  const void* data;
  std::uint32_t index;
  std::uint32_t detail;
};

/// A part or a branch, and a box in the composite's frame that holds it but for
/// `Summary::rounding`.
struct BranchBox {
  Point low, high;
  Branch branch;
  bool is_part;
};

/// What a branch divides into.
struct BranchBoxes {
  static constexpr std::size_t capacity = 8;

  void add_part(const Point& low, const Point& high, std::uint32_t index) {
    boxes[count++] = {low, high, {nullptr, index, 0}, true};
  }
  void add_branch(const Point& low, const Point& high, const Branch& branch) {
    boxes[count++] = {low, high, branch, false};
  }
  const BranchBox* begin() const { return boxes.data(); }
  const BranchBox* end() const { return boxes.data() + count; }

  std::size_t count = 0;
  std::array<BranchBox, capacity> boxes;
};

/// A part with no bottom, as those of a height field are, is cut off just below a `floor`: the
/// least z, in the composite's frame, that the query can reach. This one leaves only the top.
inline constexpr double top_only = infinity;

class Composite {
 public:
  /// What a composite knows of itself once it is built.
  struct Summary {
    /// Parts are numbered below this. Those of a sampled composite may leave gaps.
    std::uint32_t part_count = 0;
    std::optional<Bounds> bounds;  // In its own frame. With an endless part, it has none.
    std::optional<Bounds> top;     // Only if it has no bottom: the bounds of its upper surface.
    int depth = 1;                 // Of composites within composites.
    std::size_t shape_count = 1;   // With each inner list of parts counted as the shapes it holds.
    double rounding = 0;           // How far a part may reach out of its box.
    /// Its parts are convex, alike, and too many for a query to go through them all.
    bool is_sampled = false;
    bool holds_sampled = false;  // It is, or one of its parts does.
  };

  using PartVisit = FunctionRef<bool(std::uint32_t)>;

  virtual ~Composite() = default;

  const Summary& summary() const { return summary_; }
  std::uint32_t part_count() const { return summary_.part_count; }

  /// A part of the composite that lies at `placement`. It may be of any kind, and need not be
  /// stored: a view holds a primitive or a column by value.
  virtual Operand part_above(double floor, std::uint32_t index,
                             const Placement& placement) const = 0;
  Operand part(std::uint32_t index, const Placement& placement) const {
    return part_above(top_only, index, placement);
  }

  /// What results call a part.
  virtual std::uint32_t name_of(std::uint32_t index) const { return index; }

  /// Adds what a branch divides into. It allocates nothing.
  virtual void open(const Branch& branch, double floor, BranchBoxes& boxes) const = 0;

  /// The same for the root, but it may pass over what misses `region`, and go straight to the
  /// branches that are about as large as that.
  virtual void open_near(const Bounds& /*region*/, double floor, BranchBoxes& boxes) const {
    open({}, floor, boxes);
  }

  virtual VolumeMoments moments() const = 0;
  /// As `tessellate` gives it.
  virtual TriangleMesh surface(int segments) const = 0;

  /// Null unless the parts are the cells of a grid, whose shared faces are buried.
  virtual const Grid* grid() const { return nullptr; }

  /// For clash: what `make` gives, which is all of it as one model. The first call makes it.
  const Model& as_model(FunctionRef<Model()> make) const { return model_.get(make); }

 protected:
  Summary& own_summary() { return summary_; }

 private:
  Summary summary_;
  Lazy<Model> model_;
};

/// How a search rates a box.
struct BoxRank {
  double bound;  // On the search's measure, for all that is in the box. Infinite to pass it over.
  double order;  // The least is opened first.
  const BranchBox* box;
};
using BoxRanks = std::array<BoxRank, BranchBoxes::capacity>;

/// Calls `visit(box)` for each part under `boxes` whose bound is at most `limit`, depth first.
/// `visit` may lower the limit, or return true to stop, which is then the result. It allocates
/// nothing. `rank(boxes, ranks)` rates those that may matter, and returns their number.
/// `is_wanted(box)` has the last word, just before a box is opened or visited.
template <class Rank, class IsWanted, class Visit>
bool search_boxes(const Composite& composite, const BranchBoxes& boxes, double floor,
                  const double& limit, const Rank& rank, const IsWanted& is_wanted,
                  const Visit& visit) {
  BoxRanks ranks;
  for (std::size_t count = rank(boxes, ranks); count > 0;) {
    // By masks, since a branch here is a coin toss.
    std::size_t first = 0;
    double least = ranks[0].order;
    for (std::size_t i = 1; i < count; ++i) {
      first ^= (first ^ i) & -std::size_t{ranks[i].order < least};
      least = std::min(least, ranks[i].order);
    }
    const BranchBox& box = *ranks[first].box;
    const double bound = ranks[first].bound;
    ranks[first] = ranks[--count];
    if (bound > limit || bound == infinity || !is_wanted(box)) continue;
    if (box.is_part) {
      if (visit(box)) return true;
      continue;
    }
    BranchBoxes inner;
    composite.open(box.branch, floor, inner);
    if (search_boxes(composite, inner, floor, limit, rank, is_wanted, visit)) return true;
  }
  return false;
}

/// The same from the root, where `bound(box)` is all that there is to know, and `visit` takes a
/// part's index.
bool search_parts(const Composite& composite, double floor, const double& limit,
                  FunctionRef<double(const BranchBox&)> bound, Composite::PartVisit visit);

/// A convex shape that holds all that is in a box.
inline Convex solid_of(const BranchBox& box, const Composite& composite) {
  Convex solid(Column::box(box.low, box.high));
  solid.rounding = composite.summary().rounding;
  return solid;
}

/// The floor for a shape that is endless too, and whose origin is at `origin` of the composite.
double deep_floor(const Composite& composite, const Point& origin);

inline bool is_sampled(const ShapeView& shape) {
  return shape.composite() != nullptr && shape.composite()->summary().is_sampled;
}
inline bool holds_sampled(const ShapeView& shape) {
  return shape.composite() != nullptr && shape.composite()->summary().holds_sampled;
}
inline const Grid* grid_of(const ShapeView& shape) {
  return shape.composite() != nullptr ? shape.composite()->grid() : nullptr;
}

/// Whether `test` holds for the shape, or with a composite, for any of the shapes in it. Of a
/// sampled composite it tries one part, since all are alike.
bool any_leaf(const ShapeView& shape, FunctionRef<bool(const ShapeView&)> test);

/// Calls `visit` with the shape, or with a composite, with each of the shapes in it, in order. A
/// sampled composite is not opened, but counts as one shape.
void for_each_leaf(const Operand& operand, FunctionRef<void(const Operand&)> visit);

}  // namespace graze::detail
