#pragma once

// The types that several parts of the interface share.

#include "bind.hpp"
#include "graze/aabb.hpp"
#include "graze/collision.hpp"
#include "graze/mass.hpp"
#include "graze/scene.hpp"

namespace graze::python {

template <>
inline constexpr const char* native_name<Scene> = "a Scene";
template <>
inline constexpr const char* native_name<Many<Motion>> = "a Motion";

template <>
struct Convert<Scene::Handle> : ConvertHandle<Scene::Handle> {};

/// The package knows a scene's bodies by their indices.
template <>
struct Convert<Scene::Member> {
  static nb::object write(const Scene::Member& body) { return nb::int_(body.handle.index()); }
};

/// Python keeps a box as its two corners.
template <int Dim>
struct Convert<Aabb<Dim>> {
  static Aabb<Dim> read(nb::handle value, const Name& name) {
    const Numbers numbers(value, name);
    numbers.count({2, Dim}, Numbers::Count::one);
    numbers.refuse_nan();
    return from_corners(numbers.values().data());
  }
  static Aabb<Dim> from_corners(const double* corners) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (corners[0] == infinity && corners[Dim] == -infinity) return {};
    return {Vec<Dim>(corners), Vec<Dim>(corners + Dim)};
  }
  static nb::object write(const Aabb<Dim>& box) {
    const nb::object wrap = nb::steal(package_name("wrap_aabb", "graze._boxes"));
    return wrap(python::write(std::vector{box.min(), box.max()}));
  }
};

GRAZE_RECORD(MassProperties, "MassProperties", mass, center, inertia);
GRAZE_RECORD(Compound::Part, "Part", shape, pose);
GRAZE_RECORD(ContactOptions, "", margin);
GRAZE_RECORD(ImpactOptions, "", clearance, gap);

// A query's result is a row of doubles, in the order in which _results.py reads them. That is far
// quicker than making an array for each point, and the rows of a batch are one array.

template <class... Values>
auto row(const Values&... values) {
  std::array<double, ((std::is_arithmetic_v<Values> ? 1 : 3) + ...)> numbers{};
  double* next = numbers.data();
  const auto add = [&]<class T>(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      *next++ = static_cast<double>(value);
    } else {
      next = std::copy_n(value.data(), 3, next);
    }
  };
  (add(values), ...);
  return numbers;
}

inline auto row_of(const Separation& r) {
  return std::pair("Separation", row(r.distance, r.point_a, r.point_b, r.normal, r.triangle_a,
                                     r.triangle_b, r.part_a, r.part_b));
}
inline auto row_of(const Contact& r) {
  return std::pair("Contact", row(r.depth, r.point, r.normal, r.patch, r.id, r.triangle_a,
                                  r.triangle_b, r.part_a, r.part_b));
}
inline auto row_of(const Impact& r) {
  return std::pair("Impact", row(r.time, r.point, r.normal, r.distance, r.triangle_a, r.triangle_b,
                                 r.part_a, r.part_b));
}
inline auto row_of(const RayHit& r) {
  return std::pair("RayHit", row(r.distance, r.point, r.normal, r.triangle, r.part));
}
inline auto row_of(const ClosestPoint& r) {
  return std::pair("ClosestPoint", row(r.distance, r.point, r.triangle, r.part));
}
inline auto row_of(const PointDistance& r) {
  return std::pair("PointDistance", row(r.distance, r.point, r.gradient, r.triangle, r.part));
}
/// In a batch, a miss has an infinite distance or time.
template <class T>
requires std::same_as<T, RayHit> || std::same_as<T, Impact>
auto row_of(const std::optional<T>& result) {
  auto named = row_of(result.value_or(T()));
  if (!result) named.second[0] = std::numeric_limits<double>::infinity();
  return named;
}

inline nb::object write_row(std::span<const double> numbers) {
  return nb::bytearray(numbers.data(), numbers.size_bytes());
}

template <class T>
concept HasRow = requires(const T& result) {
  row_of(result);
};

template <class T>
requires HasRow<T> && std::is_aggregate_v<T>
struct Convert<T> {
  static nb::object write(const T& result) {
    const auto [name, numbers] = row_of(result);
    static nb::handle type;
    if (!type.is_valid()) type = package_name(name);
    return type(write_row(numbers));
  }
};

template <HasRow T>
struct Convert<Many<T>> {
  static nb::object write(const Many<T>& many) {
    if (many.is_single) return python::write(many[0]);
    const auto [name, blank] = row_of(T());
    std::vector<std::remove_const_t<decltype(blank)>> rows;
    rows.reserve(many.items.size());
    for (const T& result : many.items) rows.push_back(row_of(result).second);
    const nb::object table = write_array(rows.data(), {rows.size(), blank.size()});
    return nb::steal(package_name(name))(table.attr("T"));
  }
};

/// The rays of a batch.
class Rays {
 public:
  Rays(const Many<Vec3>& origins, const Many<Vec3>& directions, const Many<double>& lengths)
      : size(origins, directions, lengths) {
    const Name direction{"direction"};
    const Name length{"max_distance"};
    items.reserve(size.count());
    for (std::size_t i = 0; i < size.count(); ++i) {
      if (directions[i] == Vec3::Zero())
        refuse(directions.is_single ? direction : direction[i], "is zero");
      if (lengths[i] < 0) refuse(lengths.is_single ? length : length[i], "is negative");
      items.push_back({origins[i], directions[i], lengths[i]});
    }
  }

  BatchSize size;
  std::vector<Ray> items;
};

}  // namespace graze::python
