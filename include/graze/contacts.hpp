#pragma once

// Where two shapes touch, in the form that a simulator needs.

#include <cstdint>
#include <vector>

#include "graze/pose.hpp"
#include "graze/query.hpp"
#include "graze/shape.hpp"

namespace graze {

/// One point of contact, in the world frame.
struct Contact {
  Vec3 point = Vec3::Zero();    ///< Midway between the two surfaces.
  Vec3 normal = Vec3::UnitZ();  ///< A unit vector: moving `b` along it parts the shapes here.
  double depth = 0;             ///< Along the normal. Positive for an overlap, negative for a gap.
  std::uint32_t patch = 0;      ///< Counted from 0. A patch is up to 4 points that face one way.
  /// Names the corners, edges or faces that touch, so it lasts while they do. It is unique in one
  /// answer, and below 2^53.
  std::uint64_t id = 0;
  std::uint32_t triangle_a = no_index;  ///< A triangle at the point, in a mesh.
  std::uint32_t triangle_b = no_index;  ///< The triangle of `b` at its point, in a mesh.
  std::uint32_t part_a = no_index;      ///< The part at the point: see `no_index`.
  std::uint32_t part_b = no_index;      ///< The part of `b` at its point: see `no_index`.
};

/// What counts as a contact.
struct ContactOptions {
  /// Gaps up to this length count as contacts. It is finite and not negative; 0 includes touching.
  double margin = 0;
};

/// The contacts of any two shapes, patch by patch, the deepest patch first. There is at least one
/// if the shapes are within the margin. Throws `Error` for a bad pose or margin.
std::vector<Contact> contacts(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                              const ContactOptions& options = {});

}  // namespace graze
