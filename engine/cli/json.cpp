#include "json.hpp"

#include "output.hpp"

namespace graze::cli {

Json json_of(const Vec3& vector) { return {vector.x(), vector.y(), vector.z()}; }

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

void print_json(const Json& value) { print(json_text(value) + '\n'); }

}  // namespace graze::cli
