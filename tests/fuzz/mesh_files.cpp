#include <algorithm>
#include <cmath>

#include "graze/error.hpp"
#include "graze/pose.hpp"
#include "io/encoding.hpp"
#include "io/mesh/readers.hpp"
#include "targets.hpp"

namespace graze::fuzz {
namespace {

void check_content(const detail::FileMesh& mesh) {
  require(!mesh.triangles.empty(), "a mesh has a triangle");
  for (const auto& vertex : mesh.vertices) {
    for (const double value : vertex) {
      require(std::abs(value) <= max_coordinate, "a coordinate is within the limit");
    }
  }
  for (const auto& triangle : mesh.triangles) {
    require(std::ranges::max(triangle) < mesh.vertices.size(), "an index is in range");
  }
  std::size_t last_start = 0;
  for (const auto& [first, part] : mesh.runs) {
    require(last_start <= first && first <= mesh.triangles.size(), "runs are in order");
    require(part < mesh.part_names.size(), "a run belongs to a part");
    last_start = first;
  }
  for (const std::string& name : mesh.part_names) {
    require(detail::valid_utf8(name) == name, "a name is UTF-8");
  }
}

void check_reader(detail::FileMesh (*read)(std::string_view), std::string_view bytes) {
  try {
    check_content(read(bytes));
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(!message.empty() && message.size() < 500, "a message is short");
    require(std::ranges::all_of(message, [](char c) { return c >= ' ' && c <= '~'; }),
            "a message is printable");
  }
}

}  // namespace

void check_obj(std::string_view bytes) { check_reader(detail::read_obj, bytes); }
void check_stl(std::string_view bytes) { check_reader(detail::read_stl, bytes); }
void check_ply(std::string_view bytes) { check_reader(detail::read_ply, bytes); }
void check_off(std::string_view bytes) { check_reader(detail::read_off, bytes); }

}  // namespace graze::fuzz
