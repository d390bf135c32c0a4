#include "query/probe/mesh_rays.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

#include "base/public_types.hpp"
#include "shape/model/inside.hpp"

namespace graze::detail {
namespace {

/// The first of the triangles that have been measured for one ray.
struct FirstTriangle {
  void take(std::optional<double> found, std::uint32_t offered) {
    if (!found || std::tie(*found, offered) > std::tie(parameter, triangle)) return;
    parameter = *found;
    triangle = offered;
  }

  double parameter = infinity;
  std::uint32_t triangle = no_index;
};

Vec3 backwards_along(const HalfLine& line) {
  return to_vec3(Point{} - (1 / length(line.direction)) * line.direction);
}

std::optional<RayHit> hit_on_triangle(const PlacedModel& model, const HalfLine& line,
                                      double max_distance, const FirstTriangle& first) {
  const double distance = first.parameter * length(line.direction);
  if (first.triangle == no_index || distance > max_distance) return std::nullopt;
  const std::uint32_t triangle = model.data.public_index(first.triangle);
  if (first.parameter == 0) return RayHit{0, to_vec3(line.origin), backwards_along(line), triangle};
  const Triangle corners = model.mesh().triangle(first.triangle);
  const std::optional<Point> normal = facing_normal(corners, line.direction);
  return RayHit{distance,
                to_vec3(point_within(corners, line.origin + first.parameter * line.direction)),
                normal ? to_vec3(*normal) : backwards_along(line), triangle};
}

/// Field by field, since a copy of a whole hit would wait for the stores that made it.
[[gnu::always_inline]] inline void put_piercing(const Piercing& found, double max_distance,
                                                std::uint32_t triangle,
                                                std::optional<RayHit>& hit) {
  if (found.parameter * found.speed > max_distance) return;
  hit.emplace().distance = found.parameter * found.speed;
  hit->point = {found.point.x, found.point.y, found.point.z};
  hit->normal = {found.normal.x, found.normal.y, found.normal.z};
  hit->triangle = triangle;
}

std::optional<RayHit> hit_on_surface(const PlacedModel& model, const HalfLine& line,
                                     double max_distance) {
  const PlacedMesh mesh = model.mesh();
  std::optional<RayHit> hit;
  FirstTriangle first;
  const auto offer = [&](unsigned /*ray*/, std::uint32_t triangle) {
    first.take(first_parameter(line, mesh.triangle(triangle)), triangle);
    return first.parameter;
  };
  const std::span<const Tree> trees = model.data.trees.searched();
  for (const Tree& tree : trees) {
    TreeRay ray(line, {tree, model.placement});
    if (max_distance < infinity)
      ray.set_limit(beyond_distance * max_distance / length(line.direction));
    if (first.triangle != no_index) ray.set_limit(first.parameter);
    walk_to_first_hit(tree, mesh.mesh, ray, offer);
    if (!ray.has_pierced()) continue;
    if (first.triangle == no_index && &tree == &trees.back()) {
      if (const Piercing found = measure_piercing(mesh, line, ray.pierced); found.parameter > 0) {
        put_piercing(found, max_distance, model.data.public_index(ray.pierced), hit);
        return hit;
      }
    }
    first.take(piercing_parameter(line, mesh.triangle(ray.pierced)), ray.pierced);
  }
  if (first.triangle != no_index) hit = hit_on_triangle(model, line, max_distance, first);
  return hit;
}

/// It has a triangle only if it starts on one.
[[gnu::noinline]] RayHit hit_from_within(const PlacedModel& model, const HalfLine& line) {
  return hit_on_surface(model, line, 0)
      .value_or(RayHit{0, to_vec3(line.origin), backwards_along(line)});
}

/// Settles the rays that start in a solid. A sensor's rays all start at one point.
void stop_those_within(const PlacedModel& model, std::span<const HalfLine> lines, RayPacket& packet,
                       std::optional<RayHit>* hits) {
  bool is_inside = false;
  for (unsigned i = 0; i < lines.size(); ++i) {
    if (i == 0 || lines[i].origin != lines[i - 1].origin)
      is_inside = model_contains(model, lines[i].origin);
    if (!is_inside) continue;
    hits[i] = hit_from_within(model, lines[i]);
    packet.stop(i);
  }
}

}  // namespace

std::optional<RayHit> first_hit_on_mesh(const PlacedModel& model, const HalfLine& line,
                                        double max_distance) {
  if (model.data.options.solid && model_contains(model, line.origin))
    return hit_from_within(model, line);
  return hit_on_surface(model, line, max_distance);
}

void first_hits_on_mesh(const PlacedModel& model, std::span<const HalfLine> lines,
                        const double* max_distances, std::optional<RayHit>* hits) {
  const std::span<const Tree> trees = model.data.trees.searched();
  if (trees.size() > 1 || lines.size() < lane_count) {
    for (std::size_t i = 0; i < lines.size(); ++i)
      hits[i] = first_hit_on_mesh(model, lines[i], max_distances[i]);
    return;
  }
  RayPacket packet(lines, max_distances, {trees[0], model.placement});
  if (model.data.options.solid) stop_those_within(model, lines, packet, hits);

  const PlacedMesh mesh = model.mesh();
  std::array<FirstTriangle, rays_in_a_packet> first;
  RaySet contested = 0;  // Floats alone did not settle these.
  const RaySet pierced =
      walk_to_first_hits(trees[0], mesh.mesh, packet, [&](unsigned i, std::uint32_t triangle) {
        contested |= 1U << i;
        first[i].take(first_parameter(lines[i], mesh.triangle(triangle)), triangle);
        return first[i].parameter;
      });

  if (RaySet plain = pierced & ~contested; plain != 0) {
    std::array<Piercing, rays_in_a_packet> found;
    measure_piercings(mesh, lines.data(), packet, plain, found.data());
    for (const Piercing* next = found.data(); plain != 0; plain &= plain - 1, ++next) {
      const unsigned i = std::countr_zero(plain);
      if (next->parameter <= 0) {
        contested |= 1U << i;
      } else {
        put_piercing(*next, max_distances[i], model.data.public_index(packet.pierced(i)), hits[i]);
      }
    }
  }
  for (; contested != 0; contested &= contested - 1) {
    const unsigned i = std::countr_zero(contested);
    if ((pierced >> i & 1) != 0)
      first[i].take(piercing_parameter(lines[i], mesh.triangle(packet.pierced(i))),
                    packet.pierced(i));
    hits[i] = hit_on_triangle(model, lines[i], max_distances[i], first[i]);
  }
}

}  // namespace graze::detail
