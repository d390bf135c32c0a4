#pragma once

// Shapes whose type is chosen at run time, and shapes made of others.

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "graze/model.hpp"
#include "graze/pose.hpp"
#include "graze/sensor_shapes.hpp"
#include "graze/shapes.hpp"

namespace graze {

class Compound;

/// The class of a shape. Later releases may add types at the end.
enum class ShapeType {
  sphere,         ///< `Sphere`
  box,            ///< `Box`
  capsule,        ///< `Capsule`
  cylinder,       ///< `Cylinder`
  cone,           ///< `Cone`
  ellipsoid,      ///< `Ellipsoid`
  convex_hull,    ///< `ConvexHull`
  support_shape,  ///< `SupportShape`
  half_space,     ///< `HalfSpace`
  model,          ///< `Model`
  compound,       ///< `Compound`
  point_cloud,    ///< `PointCloud`
  voxels,         ///< `Voxels`
  height_field    ///< `HeightField`
};

namespace detail {
struct CompoundData;
struct ShapeAccess;

/// Only types with a specialisation are shapes.
template <class T>
inline constexpr auto shape_type = nullptr;
template <>
inline constexpr auto shape_type<Sphere> = ShapeType::sphere;
template <>
inline constexpr auto shape_type<Box> = ShapeType::box;
template <>
inline constexpr auto shape_type<Capsule> = ShapeType::capsule;
template <>
inline constexpr auto shape_type<Cylinder> = ShapeType::cylinder;
template <>
inline constexpr auto shape_type<Cone> = ShapeType::cone;
template <>
inline constexpr auto shape_type<Ellipsoid> = ShapeType::ellipsoid;
template <>
inline constexpr auto shape_type<ConvexHull> = ShapeType::convex_hull;
template <>
inline constexpr auto shape_type<SupportShape> = ShapeType::support_shape;
template <>
inline constexpr auto shape_type<HalfSpace> = ShapeType::half_space;
template <>
inline constexpr auto shape_type<Model> = ShapeType::model;
template <>
inline constexpr auto shape_type<Compound> = ShapeType::compound;
template <>
inline constexpr auto shape_type<PointCloud> = ShapeType::point_cloud;
template <>
inline constexpr auto shape_type<Voxels> = ShapeType::voxels;
template <>
inline constexpr auto shape_type<HeightField> = ShapeType::height_field;

template <class T>
concept ConcreteShape = std::same_as<decltype(shape_type<T>), const ShapeType>;
}  // namespace detail

class Shape;

// Lets a compiler that can tell warn of a view that outlives a temporary.
#if __has_cpp_attribute(clang::lifetimebound)
#define GRAZE_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define GRAZE_LIFETIMEBOUND
#endif

/// What a query takes: a view of any shape, which must outlive it. It copies nothing.
class ShapeRef {
 public:
  /// Any shape converts to one.
  template <detail::ConcreteShape T>
  ShapeRef(const T& shape GRAZE_LIFETIMEBOUND) : object_(&shape), type_(detail::shape_type<T>) {}
  ShapeRef(const Shape& shape GRAZE_LIFETIMEBOUND);

  /// Which class the shape has.
  ShapeType type() const { return type_; }

  /// The shape if it is a `T`, or else null.
  template <detail::ConcreteShape T>
  const T* get_if() const {
    return type_ == detail::shape_type<T> ? static_cast<const T*>(object_) : nullptr;
  }

 private:
  friend struct detail::ShapeAccess;

  const void* object_;
  ShapeType type_;
};

/// Holds any shape. Copies share it.
class Shape {
 public:
  /// Any shape converts to one, at the cost of an allocation.
  template <detail::ConcreteShape T>
  Shape(const T& shape) : Shape(std::make_shared<const T>(shape)) {}

  // Moving copies, so that no shape is ever left empty.
  Shape(const Shape&) = default;
  Shape& operator=(const Shape&) = default;

  /// Which class the shape has.
  ShapeType type() const { return view_.type(); }

  /// The shape if it is a `T`, or else null.
  template <detail::ConcreteShape T>
  const T* get_if() const {
    return view_.get_if<T>();
  }

  /// An address that this object and its copies alone have, as a key for what is made once a shape.
  const void* identity() const { return owner_.get(); }

 private:
  friend class ShapeRef;

  template <class T>
  explicit Shape(const std::shared_ptr<const T>& shape) : owner_(shape), view_(*shape) {}

  std::shared_ptr<const void> owner_;
  ShapeRef view_;
};

inline ShapeRef::ShapeRef(const Shape& shape GRAZE_LIFETIMEBOUND) : ShapeRef(shape.view_) {}

/// The union of shapes that move as one. A part is placed by the product of the compound's pose
/// and its own. Copies share their data.
class Compound {
 public:
  /// One shape of a compound.
  struct Part {
    Shape shape;                               ///< Of any type.
    StoredPose pose = StoredPose::Identity();  ///< In the compound's frame.
  };

  /// Parts may overlap, and may be compounds. Throws `Error` if there is none, a pose is bad, or a
  /// limit of docs/limits.md is passed.
  explicit Compound(std::vector<Part> parts);

  // Moving copies, so that no compound is ever left empty.
  Compound(const Compound&) = default;
  Compound& operator=(const Compound&) = default;

  /// In the order given, which the `part` fields of results index.
  const std::vector<Part>& parts() const;

 private:
  friend struct detail::CompoundData;
  std::shared_ptr<const detail::CompoundData> data_;
};

}  // namespace graze
