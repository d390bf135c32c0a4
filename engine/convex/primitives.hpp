#pragma once

#include <array>
#include <cstddef>

#include "convex/convex.hpp"
#include "graze/distance.hpp"

namespace graze::detail {

/// `quick_separation` for one pair of types.
using Shortcut = bool (*)(const void* a, const double* pose_a, const void* b, const double* pose_b,
                          Overlap overlap, Separation& answer);

/// The primitives are the first types.
inline constexpr std::size_t primitive_types = static_cast<std::size_t>(ShapeType::ellipsoid) + 1;

/// By the two types, and null where they have none.
using Shortcuts = std::array<std::array<Shortcut, primitive_types>, primitive_types>;

/// For any processor, and for those with AVX2 and fused multiply-adds.
extern const std::array<Shortcuts, 2> shortcuts;

inline bool has_avx2_shortcuts() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

struct ShapeAccess {
  static const void* object(ShapeRef shape) { return shape.object_; }
};

/// A shortcut that the public queries try first. A sphere against a primitive, or two capsules,
/// take less time than checking two poses in full. It fills in the distance, the points and the
/// normal with the bits that the general path gives. For any other pair, and any pose that is not
/// plainly valid, it returns false, and those fields mean nothing.
[[gnu::always_inline]] inline bool quick_separation(ShapeRef a, const Pose& pose_a, ShapeRef b,
                                                    const Pose& pose_b, Overlap overlap,
                                                    Separation& answer,
                                                    bool with_avx2 = has_avx2_shortcuts()) {
  const auto type_a = static_cast<std::size_t>(a.type());
  const auto type_b = static_cast<std::size_t>(b.type());
  if (type_a >= primitive_types || type_b >= primitive_types) return false;
  const Shortcut shortcut = shortcuts[with_avx2 ? 1 : 0][type_a][type_b];
  return shortcut != nullptr && shortcut(ShapeAccess::object(a), pose_a.data(),
                                         ShapeAccess::object(b), pose_b.data(), overlap, answer);
}

}  // namespace graze::detail
