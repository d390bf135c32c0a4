#include "common/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace graze::cli {
namespace {

std::string format_coordinate(double value, double size) {
  const double step = std::pow(10.0, std::floor(std::log10(size)) - 5);
  const double rounded = std::round(value / step) * step;
  if (!std::isfinite(rounded)) return fmt::format("{}", value);
  return rounded == 0 ? "0" : fmt::format("{:.15g}", rounded);
}

}  // namespace

std::string format_count(std::uint64_t count) {
  if (count < 1000) return std::to_string(count);
  return fmt::format("{},{:03}", format_count(count / 1000), count % 1000);
}

std::string format_count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string format_list(const std::vector<std::string>& items) {
  std::string list;
  for (std::size_t i = 0; i < items.size(); ++i) list += (i == 0 ? "" : ", ") + items[i];
  return list;
}

std::string format_point(const Vec3& point, double size) {
  return fmt::format("({}, {}, {})", format_coordinate(point.x(), size),
                     format_coordinate(point.y(), size), format_coordinate(point.z(), size));
}

std::string format_seconds(double seconds) {
  double value = seconds * 1e9;
  for (const char* unit : {"ns", "us", "ms"}) {
    if (value < 999.5) return fmt::format("{:.3g} {}", value, unit);
    value /= 1000;
  }
  return fmt::format("{:.3g} s", value);
}

}  // namespace graze::cli
