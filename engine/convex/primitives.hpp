#pragma once

#include <array>
#include <bit>

#include "convex/convex.hpp"
#include "graze/distance.hpp"

namespace graze::detail {

/// What is asked of a shortcut, and where it turns for a pose that is not plainly valid, or for a
/// case that it has no formula for. Its caller then has nothing to keep across the call.
struct ShortcutTask {
  Overlap overlap;
  Separation (*otherwise)(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b);
};

/// What the public queries try first. A sphere against a primitive, or two capsules, take less time
/// than checking two poses in full. It gives the bits that the general path does.
using Shortcut = Separation (*)(const void* a, const Pose& pose_a, const void* b,
                                const Pose& pose_b, const ShortcutTask& task);

/// The primitives are the first types. With a power of two, one test tells if both are in a table.
inline constexpr unsigned tabled_types =
    std::bit_ceil(static_cast<unsigned>(ShapeType::ellipsoid) + 1);

/// By the two types, and null where they have none.
using Shortcuts = std::array<std::array<Shortcut, tabled_types>, tabled_types>;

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

/// Null if the two types have none.
[[gnu::always_inline]] inline Shortcut shortcut_for(ShapeRef a, ShapeRef b, bool with_avx2) {
  const auto type_a = static_cast<unsigned>(a.type());
  const auto type_b = static_cast<unsigned>(b.type());
  if ((type_a | type_b) >= tabled_types) return nullptr;
  return (with_avx2 ? shortcuts[1] : shortcuts[0])[type_a][type_b];
}

/// The shortcut's answer, or else that of the task's `otherwise`.
[[gnu::always_inline]] inline Separation by_shortcut(ShapeRef a, const Pose& pose_a, ShapeRef b,
                                                     const Pose& pose_b, const ShortcutTask& task) {
  const Shortcut shortcut = shortcut_for(a, b, has_avx2_shortcuts());
  if (shortcut == nullptr) return task.otherwise(a, pose_a, b, pose_b);
  return shortcut(ShapeAccess::object(a), pose_a, ShapeAccess::object(b), pose_b, task);
}

/// Returns whether a shortcut gave the answer, for a caller that has more to pass on if not.
inline bool quick_separation(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                             Overlap overlap, Separation& answer,
                             bool with_avx2 = has_avx2_shortcuts()) {
  const Shortcut shortcut = shortcut_for(a, b, with_avx2);
  if (shortcut == nullptr) return false;
  const auto decline = [](ShapeRef, const Pose&, ShapeRef, const Pose&) {
    return Separation{infinity};
  };
  answer =
      shortcut(ShapeAccess::object(a), pose_a, ShapeAccess::object(b), pose_b, {overlap, decline});
  return answer.distance < infinity;
}

}  // namespace graze::detail
