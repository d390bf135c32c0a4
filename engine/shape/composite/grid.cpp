#include "shape/composite/grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace graze::detail {

void GridSurface::add_triangle(const Triangle& corners, std::uint32_t name) {
  if (!has_room_for(1)) return;
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (const Point& corner : corners) mesh.vertices.push_back(to_vec3(corner));
  mesh.triangles.push_back({first, first + 1, first + 2});
  names.push_back(name);
}

void GridSurface::add_quad(const std::array<Point, 4>& corners, std::uint32_t name) {
  if (!has_room_for(2)) return;
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (const Point& corner : corners) mesh.vertices.push_back(to_vec3(corner));
  mesh.triangles.push_back({first, first + 1, first + 2});
  mesh.triangles.push_back({first, first + 2, first + 3});
  names.insert(names.end(), 2, name);
}

Bounds Grid::snapped(const Bounds& cells) {
  constexpr double least_pitch = 8;
  const double pitch = power_of_two_above(std::max(max_norm(cells.size()) / 8, least_pitch / 2));
  Bounds window;
  for (int i = 0; i < 3; ++i) {
    window.min[i] = pitch * std::floor(cells.min[i] / pitch);
    window.max[i] = pitch * (std::floor(cells.max[i] / pitch) + 1);
  }
  return window;
}

std::shared_ptr<const Excerpt> Grid::excerpt(const Bounds& region,
                                             std::size_t most_triangles) const {
  const Bounds window = window_around(region);
  if (const auto known = find_kept({window.min, window.max}))
    return known->names.size() <= most_triangles ? known : nullptr;
  GridSurface surface(most_triangles);
  add_surface(window, surface);
  if (surface.is_full() || surface.names.empty()) return nullptr;
  const auto made = std::make_shared<const Excerpt>(
      Excerpt{Model(std::move(surface.mesh), {.solid = true}), std::move(surface.names)});
  keep({window.min, window.max}, made);
  return made;
}

std::shared_ptr<const Excerpt> Grid::find_kept(const Window& window) const {
  const std::lock_guard lock(mutex_);
  const auto place = places_.find(window);
  if (place == places_.end()) return nullptr;
  kept_.splice(kept_.begin(), kept_, place->second);
  return kept_.front().second;
}

void Grid::keep(const Window& window, const std::shared_ptr<const Excerpt>& made) const {
  // Enough for several hundred bodies that are each some tens of cells across.
  constexpr std::size_t most_kept_triangles = std::size_t{1} << 19, fewest_kept = 2;
  const std::lock_guard lock(mutex_);
  if (places_.contains(window)) return;
  kept_.emplace_front(window, made);
  places_.emplace(window, kept_.begin());
  kept_triangles_ += made->names.size();
  while (kept_triangles_ > most_kept_triangles && kept_.size() > fewest_kept) {
    kept_triangles_ -= kept_.back().second->names.size();
    places_.erase(kept_.back().first);
    kept_.pop_back();
  }
}

std::size_t Grid::excerpt_bytes() const {
  const std::lock_guard lock(mutex_);
  std::size_t bytes = 0;
  for (const auto& [window, kept] : kept_)
    bytes += kept->model.bytes() + kept->names.capacity() * sizeof(std::uint32_t);
  return bytes;
}

}  // namespace graze::detail
