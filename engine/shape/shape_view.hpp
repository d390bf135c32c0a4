#pragma once

// The engine tells shapes apart only by what they can do. There are four kinds: convex, half-space,
// mesh and composite.

#include <concepts>
#include <optional>
#include <stdexcept>
#include <variant>

#include "convex/convex.hpp"
#include "graze/shape.hpp"
#include "shape/model/model_data.hpp"

namespace graze::detail {

class Composite;

/// Each public class of composite shape has an overload.
const Composite& composite_of(const Compound& compound);
const Composite& composite_of(const PointCloud& cloud);
const Composite& composite_of(const Voxels& voxels);
const Composite& composite_of(const HeightField& field);

/// A shape as one of the four kinds. The shape's data must outlive it.
// NOLINTNEXTLINE(bugprone-exception-escape): no kind throws as it is copied, so none is valueless.
class ShapeView {
 public:
  template <std::convertible_to<ShapeRef> AnyShape>
  ShapeView(const AnyShape& shape) : kind_(kind_of(shape)) {}
  ShapeView(const Convex& convex) : kind_(convex) {}
  ShapeView(const ModelData& model) : kind_(&model) {}
  ShapeView(const Composite& composite) : kind_(&composite) {}

  /// Calls `function` with a `Convex`, `HalfSpace`, `ModelData` or `Composite`, so code that leaves
  /// out a kind fails to compile.
  template <class Function>
  auto visit(const Function& function) const {
    return std::visit([&](const auto& kind) { return function(target(kind)); }, kind_);
  }

  // Each of these is null for a shape of another kind.

  const Convex* convex() const { return std::get_if<Convex>(&kind_); }
  const HalfSpace* half_space() const { return pointer_to<HalfSpace>(); }
  const ModelData* model() const { return pointer_to<ModelData>(); }
  const Composite* composite() const { return pointer_to<Composite>(); }

  /// The kind's place in the list above.
  std::size_t kind_index() const { return kind_.index(); }

 private:
  using Kind = std::variant<Convex, const HalfSpace*, const ModelData*, const Composite*>;

  /// It has no default, so a new type that is left out fails to compile.
  static Kind kind_of(ShapeRef shape) {
    constexpr auto as_convex = std::in_place_type<Convex>;
    switch (shape.type()) {
      case ShapeType::sphere:
        return Kind(as_convex, *shape.get_if<Sphere>());
      case ShapeType::box:
        return Kind(as_convex, *shape.get_if<Box>());
      case ShapeType::capsule:
        return Kind(as_convex, *shape.get_if<Capsule>());
      case ShapeType::cylinder:
        return Kind(as_convex, *shape.get_if<Cylinder>());
      case ShapeType::cone:
        return Kind(as_convex, *shape.get_if<Cone>());
      case ShapeType::ellipsoid:
        return Kind(as_convex, *shape.get_if<Ellipsoid>());
      case ShapeType::convex_hull:
        return Kind(as_convex, *shape.get_if<ConvexHull>());
      case ShapeType::support_shape:
        return Kind(as_convex, *shape.get_if<SupportShape>());
      case ShapeType::half_space:
        return shape.get_if<HalfSpace>();
      case ShapeType::model:
        return &ModelData::of(*shape.get_if<Model>());
      case ShapeType::compound:
        return &composite_of(*shape.get_if<Compound>());
      case ShapeType::point_cloud:
        return &composite_of(*shape.get_if<PointCloud>());
      case ShapeType::voxels:
        return &composite_of(*shape.get_if<Voxels>());
      case ShapeType::height_field:
        return &composite_of(*shape.get_if<HeightField>());
    }
    throw std::logic_error("a shape has a type that this release of the library does not know");
  }

  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is given only `kind_`.
  static const Convex& target(const Convex& convex) { return convex; }
  template <class Data>
  static const Data& target(const Data* data) {
    return *data;
  }

  template <class Data>
  const Data* pointer_to() const {
    const auto* pointer = std::get_if<const Data*>(&kind_);
    return pointer != nullptr ? *pointer : nullptr;
  }

  Kind kind_;
};

/// Joins a lambda for each kind into one function, for `ShapeView::visit` or `visit_shape`.
template <class... Functions>
struct Overloads : Functions... {
  using Functions::operator()...;
};
template <class... Functions>
Overloads(Functions...) -> Overloads<Functions...>;

/// Takes the caps of sealed models out of a result's triangle indices.
inline void hide_caps(const ShapeView& a, const ShapeView& b,
                      std::array<std::uint32_t, 2>& triangles) {
  if (a.model() != nullptr) triangles[0] = a.model()->public_index(triangles[0]);
  if (b.model() != nullptr) triangles[1] = b.model()->public_index(triangles[1]);
}

/// A shape's bounds in its own frame. A half-space, a height field and whatever holds one have
/// none.
std::optional<Bounds> local_bounds(const ShapeView& shape);

}  // namespace graze::detail
