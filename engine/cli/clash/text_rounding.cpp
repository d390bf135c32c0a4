#include "clash/text_rounding.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <tuple>
#include <vector>

namespace graze::cli {
namespace {

/// The shortest decimal that reads back as a number.
struct ShortestDecimal {
  explicit ShortestDecimal(double number) {
    std::array<char, 32> text{};
    char* end =
        std::to_chars(text.data(), &text.back(), std::abs(number), std::chars_format::scientific)
            .ptr;
    const char* mark = std::find(text.data(), end, 'e');
    digits = std::max(1, static_cast<int>(mark - text.data()) - 1);
    last_place = static_cast<int>(std::strtol(mark + 1, nullptr, 10)) - digits + 1;
    last_digit = mark[-1] - '0';
  }

  int digits, last_place, last_digit;  // The last digit counts 10^last_place.
};

// With more digits, text rounds less than floats do. With fewer, it was likely typed.
constexpr int most_text_digits = 7, fewest_text_digits = 6;

// Rounding leaves any last digit, whereas a grid ends in 5 or in the even ones.
constexpr std::size_t fewest_last_digits = 6;

}  // namespace

double text_rounding(const TriangleMesh& mesh) {
  std::vector<ShortestDecimal> decimals;
  for (const Vec3& vertex : mesh.vertices) {
    for (const double coordinate : vertex) {
      if (coordinate == 0 || !std::isfinite(coordinate)) continue;
      if (decimals.emplace_back(coordinate).digits > most_text_digits) return 0;
    }
  }
  if (decimals.empty()) return 0;

  const ShortestDecimal longest = std::ranges::max(decimals, {}, [](const ShortestDecimal& number) {
    return std::tuple(number.digits, number.last_place);
  });
  if (std::max(longest.digits, -longest.last_place) < fewest_text_digits) return 0;
  std::bitset<10> last_digits;
  for (const ShortestDecimal& number : decimals) {
    if (number.digits == longest.digits || number.last_place == longest.last_place)
      last_digits.set(number.last_digit);
  }
  if (last_digits.count() < fewest_last_digits) return 0;
  return std::numbers::sqrt3 / 2 * std::pow(10.0, longest.last_place);
}

}  // namespace graze::cli
