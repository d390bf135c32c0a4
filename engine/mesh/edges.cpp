#include "mesh/edges.hpp"

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <sstream>

#include "base/public_types.hpp"
#include "geometry/orientation.hpp"
#include "graze/error.hpp"
#include "mesh/weld.hpp"

namespace graze::detail {
namespace {

bool any_triangle_has_area(const TriangleMesh& mesh) {
  return std::ranges::any_of(mesh.triangles, [&](const auto& corners) {
    const auto turns = [&](int axis) {
      return orient2d(to_point(mesh.vertices[corners[0]]), to_point(mesh.vertices[corners[1]]),
                      to_point(mesh.vertices[corners[2]]), axis) != 0;
    };
    return turns(0) || turns(1) || turns(2);
  });
}

template <class Visit>
void for_each_use(const TriangleMesh& mesh, const Visit& visit) {
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    const auto& corners = mesh.triangles[triangle];
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
    for (int i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax(corners[i], corners[(i + 1) % 3]);
      visit(EdgeUse{low, high, triangle, low == corners[i] ? 1 : -1});
    }
  }
}

}  // namespace

std::vector<EdgeUse> edge_uses(const TriangleMesh& mesh) {
  // A counting sort by the lower vertex leaves only short runs to order.
  std::vector<std::uint32_t> starts(mesh.vertices.size() + 1);
  for_each_use(mesh, [&](const EdgeUse& use) { ++starts[use.low]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<EdgeUse> uses(starts.back());
  for_each_use(mesh, [&](const EdgeUse& use) { uses[--starts[use.low]] = use; });
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    std::ranges::sort(uses.begin() + starts[vertex], uses.begin() + starts[vertex + 1], {},
                      [](const EdgeUse& use) { return std::pair(use.high, use.triangle); });
  }
  return uses;
}

Closure::Closure(const TriangleMesh& mesh) : has_area(any_triangle_has_area(mesh)) {
  for_each_edge(edge_uses(mesh), [&](std::span<const EdgeUse> uses) {
    if (uses.size() % 2 != 0 && open_edges++ == 0) first_open = uses.front();
  });
}

void refuse_as_solid(const TriangleMesh& mesh) {
  const TriangleMesh merged = welded(mesh);
  const Closure closure(merged);
  std::ostringstream message;
  message << std::setprecision(9) << "a solid needs a mesh that encloses something, but this one ";
  if (!closure.has_area) {
    message << "has no area";
  } else {
    const auto print_vertex = [&](const char* before, std::uint32_t index) {
      const Vec3& vertex = merged.vertices[index];
      message << before << " (" << vertex[0] << ", " << vertex[1] << ", " << vertex[2] << ")";
    };
    message << "is a sheet or has a wide opening. It has " << closure.open_edges
            << " open edges; one is on triangle " << closure.first_open.triangle;
    print_vertex(", from", closure.first_open.low);
    print_vertex(" to", closure.first_open.high);
  }
  throw Error(ErrorCode::invalid_mesh, message.str());
}

}  // namespace graze::detail
