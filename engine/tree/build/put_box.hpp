#pragma once

#include "tree/tree.hpp"

namespace graze::detail {

inline void put_box(const FloatBox& box, int lane, AabbNode& node) {
  for (int i = 0; i < 3; ++i) {
    node.center[i][lane] = box.center[i];
    node.half[i][lane] = box.half[i];
  }
}

/// Orders the axes from longest to shortest: the overlap walk tries only the edges along the first
/// two. Counting has no branch to mispredict.
inline void put_box(const FloatBox& box, int lane, ObbNode& node) {
  const int y_over_x = box.half[1] > box.half[0] ? 1 : 0;
  const int z_over_x = box.half[2] > box.half[0] ? 1 : 0;
  const int z_over_y = box.half[2] > box.half[1] ? 1 : 0;
  const int places[3] = {y_over_x + z_over_x, 1 - y_over_x + z_over_y, 2 - z_over_x - z_over_y};
  // An odd number of swaps would mirror the box's frame, which must stay a rotation.
  const auto sign = static_cast<float>(1 - 2 * (y_over_x ^ z_over_x ^ z_over_y));
  for (int i = 0; i < 3; ++i) {
    node.center[i][lane] = box.center[i];
    node.half[places[i]][lane] = box.half[i];
    for (int j = 0; j < 3; ++j) node.axes[places[i]][j][lane] = sign * box.axes[i][j];
  }
}

}  // namespace graze::detail
