#include "common/json.hpp"

#include <algorithm>
#include <limits>

#include "common/output.hpp"

namespace graze::cli {

Json json_of(const Vec3& vector) { return {vector.x(), vector.y(), vector.z()}; }

Json json_of(const Separation& separation) {
  return {{"distance", std::max(separation.distance, std::numeric_limits<double>::lowest())},
          {"point_a", json_of(separation.point_a)},
          {"point_b", json_of(separation.point_b)},
          {"normal", json_of(separation.normal)}};
}

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

void print_json(const Json& value) { print(json_text(value) + '\n'); }

}  // namespace graze::cli
