#pragma once

// A composite is the union of parts that move as one. Queries reach its parts only through this
// interface, so a new composite implements it and changes no query.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/function_ref.hpp"
#include "base/lazy.hpp"
#include "geometry/ball_tree.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

class Composite {
 public:
  /// What a composite knows of itself once it is built.
  struct Summary {
    std::uint32_t part_count = 0;
    std::optional<Bounds> bounds;  // In its own frame. With a half-space in it, it has none.
    int depth = 1;                 // Of composites within composites.
    std::size_t shape_count = 0;   // With each inner composite counted as the shapes it holds.
  };

  /// A lower bound on some measure of whatever lies in a ball, which is in the composite's frame.
  using BallBound = FunctionRef<double(const BoundingBall&)>;
  using PartVisit = FunctionRef<bool(std::uint32_t)>;

  virtual ~Composite() = default;

  virtual const Summary& summary() const = 0;

  /// A part in the composite's own frame. It may be of any kind, and need not be stored: a view
  /// holds a primitive or a triangle by value.
  virtual Operand local_part(std::uint32_t index) const = 0;

  /// Calls `visit(index)` for each part whose bound is at most `limit` and not infinite, roughly
  /// from the least up. `visit` may lower the limit, or return true to stop, which is then the
  /// result. It allocates nothing.
  virtual bool search(BallBound bound, const double& limit, PartVisit visit) const = 0;

  std::uint32_t part_count() const { return summary().part_count; }

  /// A part of the composite that lies at `placement`.
  Operand part(std::uint32_t index, const Placement& placement) const {
    Operand placed = local_part(index);
    placed.placement = composed(placement, placed.placement);
    return placed;
  }

  /// For clash: what `make` gives, which is all of it as one model. The first call makes it.
  const Model& as_model(FunctionRef<Model()> make) const { return model_.get(make); }

 private:
  Lazy<Model> model_;
};

/// The parts of a placed composite, and how near each can be to another shape.
class PartsAgainst {
 public:
  PartsAgainst(const PlacedComposite& composite, const Operand& other);

  Operand part(std::uint32_t index) const { return composite_.part(index, placement_); }
  /// Calls `visit(index)` for each part that may be within `limit`, as `Composite::search` does.
  bool any_within(const double& limit, Composite::PartVisit visit) const;

 private:
  double bound_of(const BoundingBall& part) const;

  const Composite& composite_;
  const Placement& placement_;
  const Placement& other_placement_;
  std::optional<Bounds> other_bounds_;
};

/// Whether `test` holds for the shape, or with a composite, for any of the shapes in it.
bool any_leaf(const ShapeView& shape, FunctionRef<bool(const ShapeView&)> test);

/// Calls `visit` with the shape, or with a composite, with each of the shapes in it, in order.
void for_each_leaf(const Operand& operand, FunctionRef<void(const Operand&)> visit);

}  // namespace graze::detail
