#include "query/clash/lengths.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <string>
#include <tuple>
#include <vector>

#include "base/public_types.hpp"
#include "graze/clash.hpp"
#include "graze/error.hpp"
#include "shape/composite/composite.hpp"

namespace graze {
namespace detail::clash {
namespace {

/// The decimal that a number was read from, if it had few digits. The last three that a double
/// holds are ignored, as scaling it and undoing that may have changed them.
struct ShortDecimal {
  explicit ShortDecimal(double number) {
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.data(), &text.back(), std::abs(number),
                                    std::chars_format::scientific, 12)
                          .ptr;
    const char* mark = std::find<const char*>(text.data(), end, 'e');
    const char* last = mark - 1;
    while (*last == '0' || *last == '.') --last;
    digits = std::max(1, static_cast<int>(last - text.data()));
    last_place = static_cast<int>(std::strtol(mark + 1, nullptr, 10)) - digits + 1;
    last_digit = *last - '0';
  }

  int digits, last_place, last_digit;  // The last digit counts 10^last_place.
};

// With more digits, text rounds less than floats do. With fewer, it was likely typed.
constexpr int most_text_digits = 7, fewest_text_digits = 6;

// Rounding leaves any last digit, whereas a grid ends in 5 or in the even ones.
constexpr std::size_t fewest_last_digits = 6;

/// For the coordinates as they were before `scale` multiplied them.
double rounding_before_scale(const std::vector<Point>& vertices, const Point& scale) {
  std::vector<ShortDecimal> decimals;
  for (const Point& vertex : vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      const double coordinate = vertex[axis] / scale[axis];
      if (coordinate == 0 || !std::isfinite(coordinate)) continue;
      if (decimals.emplace_back(coordinate).digits > most_text_digits) return 0;
    }
  }
  if (decimals.empty()) return 0;

  const ShortDecimal longest = std::ranges::max(decimals, {}, [](const ShortDecimal& number) {
    return std::tuple(number.digits, number.last_place);
  });
  if (std::max(longest.digits, -longest.last_place) < fewest_text_digits) return 0;
  std::bitset<10> last_digits;
  for (const ShortDecimal& number : decimals) {
    if (number.digits == longest.digits || number.last_place == longest.last_place)
      last_digits.set(number.last_digit);
  }
  if (last_digits.count() < fewest_last_digits) return 0;
  return std::numbers::sqrt3 / 2 * std::pow(10.0, longest.last_place);
}

}  // namespace

double checked_length(double value, const char* name) {
  if (value >= 0 && value <= max_coordinate) return value;
  throw Error(ErrorCode::invalid_argument,
              std::string(name) + (value < 0 ? " is negative" : " is too large or not a number"));
}

double text_rounding(const ShapeView& shape) {
  double coarsest = 0;
  any_leaf(shape, [&](const ShapeView& leaf) {
    if (const ModelData* model = leaf.model()) {
      const Point scale = to_point(model->options.scale);
      const double rounding = max_norm(scale) * rounding_before_scale(model->mesh.vertices, scale);
      coarsest = std::max(coarsest, rounding);
    }
    return false;
  });
  return coarsest;
}

}  // namespace detail::clash

void DefaultTolerance::add(ShapeRef part, const Pose& pose) {
  using namespace detail;
  for_each_leaf({part, pose, "the pose"}, [&](const Operand& leaf) {
    const std::optional<Bounds> own = local_bounds(leaf.shape);
    if (!own) return;
    for (const Vec3& corner : Aabb<3>(to_vec3(own->min), to_vec3(own->max)).corners()) {
      const Point placed = leaf.placement.to_world(to_point(corner));
      bounds_ = bounds_.merged({to_vec3(placed), to_vec3(placed)});
      reach_ = std::max({reach_, length(to_point(corner)), length(placed)});
    }
  });
}

double DefaultTolerance::value() const {
  return 1e-6 * detail::length(detail::to_point(bounds_.size())) + 0x1p-22 * reach_;
}

}  // namespace graze
