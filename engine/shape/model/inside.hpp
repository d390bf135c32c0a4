#pragma once

#include "shape/model/model_data.hpp"

namespace graze::detail {

/// The rule that defines the inside, for the triangles that a ray passes through.
class Winding {
 public:
  /// `triangle` is one that a search offers, and stands for its copies too. `sign` is 1 if the ray
  /// leaves through it as it is wound, and -1 if it enters.
  void cross(const ModelData& model, std::uint32_t triangle, int sign);

  bool is_inside() const { return number_ != 0 || is_odd_; }

 private:
  int number_ = 0;
  bool is_odd_ = false;  // The crossings of shells that cannot be wound one way.
};

/// Whether the point is on a triangle, or inside a model that is solid. It is exact.
bool model_contains(const PlacedModel& model, const Point& point);

}  // namespace graze::detail
