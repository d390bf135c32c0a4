#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "convex/hull/hull_surface.hpp"

struct qhT;  // NOLINT(readability-identifier-naming): the name is Qhull's.

namespace graze::detail::convex {

/// One run of Qhull, whose messages go to a buffer that nobody reads.
class QhullRun {
 public:
  /// The points where `dot(normal, x) + offset` is zero.
  struct Face {
    Point normal;
    double offset;
    int corner_count;
  };

  /// The coordinates must outlive it. Throws `std::bad_alloc` if Qhull runs out of memory.
  QhullRun(int dimension, std::span<double> coordinates, std::string command);

  /// None if Qhull failed. In three dimensions, the command must ask for triangles.
  std::optional<HullSurface> surface() const;

  /// The face with most corners, in three dimensions.
  std::optional<Face> busiest_face() const;

 private:
  // Qhull writes to the first while it frees the second.
  std::unique_ptr<std::FILE, void (*)(std::FILE*)> messages_;
  std::unique_ptr<qhT, void (*)(qhT*)> state_;
  int status_;
};

}  // namespace graze::detail::convex
