#include "query/probe/mesh_rays.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/public_types.hpp"
#include "shape/model/inside.hpp"

namespace graze::detail {
namespace {

/// The first triangle that one ray is known to meet.
struct FirstTriangle {
  bool take(std::optional<double> found, std::uint32_t offered) {
    if (!found || std::tie(*found, offered) > std::tie(parameter, triangle)) return false;
    parameter = *found;
    triangle = offered;
    return true;
  }

  bool is_hit() const { return starts_inside || triangle != no_index; }

  double parameter = infinity;
  std::uint32_t triangle = no_index;
  bool starts_inside = false;
};

/// Up to `capacity` rays at a model.
template <std::size_t capacity>
class MeshRays {
 public:
  MeshRays(const PlacedModel& model, std::span<const HalfLine> lines, const double* max_distances)
      : model_(model), lines_(lines), max_distances_(max_distances) {}

  [[gnu::always_inline]] void cast(std::optional<RayHit>* hits) {
    if (model_.data.options.solid) find_those_inside();
    const std::span<const Tree> trees = model_.data.trees.searched();
    for (const Tree& tree : trees) {
      search(tree);
      if (trees.size() == 1) publish_plain_hits(hits);
      for (std::size_t i = 0; i < count(); ++i) {
        if (!local_[i].has_pierced()) continue;
        const Triangle corners = model_.mesh().triangle(local_[i].pierced);
        first_[i].take(piercing_parameter(lines_[i], corners), local_[i].pierced);
      }
    }
    for (std::size_t i = 0; i < count(); ++i) {
      if (first_[i].is_hit()) publish(i, hits[i]);
    }
  }

 private:
  std::size_t count() const { return capacity == 1 ? 1 : lines_.size(); }

  void find_those_inside() {
    for (std::size_t i = 0; i < count(); ++i) {
      first_[i].starts_inside = i > 0 && lines_[i].origin == lines_[i - 1].origin
                                    ? first_[i - 1].starts_inside
                                    : model_contains(model_, lines_[i].origin);
    }
  }

  [[gnu::always_inline]] void search(const Tree& tree) {
    aim_rays({tree, model_.placement}, lines_, local_.data());
    for (std::size_t i = 0; i < count(); ++i) {
      double limit = first_[i].starts_inside ? 0 : first_[i].parameter;
      if (max_distances_[i] < infinity)
        limit = std::min(limit, parameter_beyond(max_distances_[i], length(lines_[i].direction)));
      if (limit < infinity) local_[i].set_limit(limit);
    }
    const auto take = [this](unsigned i, std::uint32_t triangle) {
      const Triangle corners = model_.mesh().triangle(triangle);
      if (first_[i].take(first_parameter(lines_[i], corners), triangle))
        local_[i].set_limit(first_[i].parameter);
    };
    walk_to_first_hits(tree, model_.data.mesh, {local_.data(), count()}, take);
  }

  /// Settles, in lanes, the rays whose pierced triangle has no rival.
  void publish_plain_hits(std::optional<RayHit>* hits) {
    std::array<std::uint8_t, capacity> chosen;
    std::size_t size = 0;
    for (std::size_t i = 0; i < count(); ++i) {
      chosen[size] = static_cast<std::uint8_t>(i);
      size += local_[i].has_pierced() && !first_[i].is_hit() ? 1 : 0;
    }
    if (size == 0) return;
    std::array<Piercing, capacity> found;
    measure_piercings(model_.mesh(), lines_.data(), local_.data(), {chosen.data(), size},
                      found.data());
    for (std::size_t k = 0; k < size; ++k) {
      const auto& [parameter, speed, point, normal] = found[k];
      if (parameter <= 0) continue;
      const std::size_t i = chosen[k];
      local_[i].stop();
      if (parameter * speed > max_distances_[i]) continue;
      hits[i].emplace(RayHit{parameter * speed, to_vec3(point), to_vec3(normal),
                             model_.data.public_index(local_[i].pierced)});
    }
  }

  void publish(std::size_t i, std::optional<RayHit>& hit) const {
    const FirstTriangle& first = first_[i];
    const HalfLine& line = lines_[i];
    const double speed = length(line.direction);
    const std::uint32_t triangle = model_.data.public_index(first.triangle);
    const auto backwards = [&] { return Point{} - (1 / speed) * line.direction; };
    if (first.starts_inside || first.parameter == 0) {
      hit = {0, to_vec3(line.origin), to_vec3(backwards()),
             first.parameter == 0 ? triangle : no_index};
    } else if (first.parameter * speed <= max_distances_[i]) {
      const Triangle corners = model_.mesh().triangle(first.triangle);
      const std::optional<Point> normal = facing_normal(corners, line.direction);
      hit = {first.parameter * speed,
             to_vec3(point_within(corners, line.origin + first.parameter * line.direction)),
             to_vec3(normal ? *normal : backwards()), triangle};
    }
  }

  const PlacedModel& model_;
  std::span<const HalfLine> lines_;
  const double* max_distances_;
  std::array<TreeRay, capacity> local_;
  std::array<FirstTriangle, capacity> first_;
};

}  // namespace

std::optional<RayHit> first_hit_on_mesh(const PlacedModel& model, const HalfLine& line,
                                        double max_distance) {
  std::optional<RayHit> hit;
  MeshRays<1>(model, {&line, 1}, &max_distance).cast(&hit);
  return hit;
}

void first_hits_on_mesh(const PlacedModel& model, std::span<const HalfLine> lines,
                        const double* max_distances, std::optional<RayHit>* hits) {
  MeshRays<rays_in_a_packet>(model, lines, max_distances).cast(hits);
}

}  // namespace graze::detail
