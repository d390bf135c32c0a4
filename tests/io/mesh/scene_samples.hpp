#pragma once

// What the tests of glTF, COLLADA and 3MF share.

#include "io/mesh/file_text.hpp"

namespace graze::test {

// Each sample scene places the triangle (1 0 0, 0 1 0, 0 0 1) twice: turned about z, and mirrored
// in x. A parent node then moves both by more than a float can hold.
inline constexpr double far = 5432109.123;
inline const std::vector<detail::Triangle> placed_triangles{
    {{{far, 1, 0}, {far - 1, 0, 0}, {far, 0, 1}}}, {{{far - 1, 0, 0}, {far, 0, 1}, {far, 1, 0}}}};

/// Repeats `pattern` for the levels 1 to `count`, with @ as the level and $ as the one before.
inline std::string levels(int count, const std::string& pattern) {
  std::string text;
  for (int i = 1; i <= count; ++i) {
    text += replaced(replaced(pattern, "@", std::to_string(i)), "$", std::to_string(i - 1));
  }
  return text;
}

}  // namespace graze::test
