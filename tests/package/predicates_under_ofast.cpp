// Points a few ulps from the line y = x, on which rounded arithmetic gets the side wrong.

#include <cstdio>

#include "geometry/orientation.hpp"

int main() {
  using graze::detail::Point;
  const Point b{12, 12, 0}, c{24, 24, 0}, above{12, 12, 1};
  int wrong = 0;
  for (int i = 0; i < 64; ++i) {
    for (int j = 0; j < 64; ++j) {
      const Point a{0.5 + i * 0x1p-53, 0.5 + j * 0x1p-53, 0};
      const int side = (j > i) - (j < i);
      wrong += graze::detail::orient2d(a, b, c, 2) != side;
      wrong += graze::detail::orient3d(a, b, c, above) != side;
    }
  }
  std::printf("%d wrong signs\n", wrong);
  return wrong == 0 ? 0 : 1;
}
