#pragma once

#include "dynamics/solver/rows.hpp"

namespace graze::detail {

/// While it lives, an island's points are rows of their blocks, as the general methods need. A
/// block with points is moved to the spare rows for that. The points then take their impulses.
class SpeltPoints {
 public:
  explicit SpeltPoints(const Island& island);
  SpeltPoints(const SpeltPoints&) = delete;
  SpeltPoints& operator=(const SpeltPoints&) = delete;
  ~SpeltPoints();

 private:
  const Island& island_;
};

}  // namespace graze::detail
