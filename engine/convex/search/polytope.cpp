#include "convex/search/polytope.hpp"

#include "geometry/orientation.hpp"

namespace graze::detail::convex {
namespace {

// Well above the error of a height over a face, as a fraction of the extent.
constexpr double sure_height = 2e-11;

constexpr std::array<std::uint32_t, 3> next_edge{1, 2, 0}, previous_edge{2, 0, 1};

constexpr auto is_farther = [](const auto& p, const auto& q) { return p.distance > q.distance; };

int side_of(const Point& p, const Point& q, const Point& r, const Point& point) {
  return orient3d(p, q, r, point);
}

}  // namespace

Polytope::Polytope(const std::array<Vertex, 4>& tetrahedron, double extent) : extent_(extent) {
  corners_.reserve(usual_vertices);
  faces_.reserve(usual_faces);
  queue_.reserve(usual_faces);
  pending_.reserve(usual_vertices);
  for (const Vertex& vertex : tetrahedron) corners_.push_back({snapped(vertex), 0});
  const auto at = [&](int i) { return corners_[i].vertex.w; };
  int side = 0;
  // Snapping can flatten a very thin one. Its volume is cubic in these nudges, so three are enough.
  while ((side = side_of(at(0), at(1), at(2), at(3))) == 0) {
    const double nudge =
        8 * epsilon * std::max({extent_, max_norm(at(1)), max_norm(at(2)), max_norm(at(3))}) +
        negligible;
    corners_[1].vertex.w.x += nudge;
    corners_[2].vertex.w.y += nudge;
    corners_[3].vertex.w.z += nudge;
  }
  if (side < 0) std::swap(corners_[0], corners_[1]);
  for (const auto& [p, q, r] : tetrahedron_faces) add_face(p, q, r);
  for (std::uint32_t face = 1; face < 4; ++face) {
    join(4 * face, 3 - face);
    join(4 * face + 1, 4 * (face % 3 + 1) + 2);
  }
  for (std::uint32_t face = 0; face < 4; ++face) enqueue(face);
}

Vertex Polytope::snapped(const Vertex& vertex) const {
  const Point shift{4 * extent_, 4 * extent_, 4 * extent_};
  return {(vertex.w + shift) - shift, vertex.a};
}

inline bool Polytope::sees(const Face& face, const Point& point) const {
  const double height = dot(face.normal, point) - face.distance;
  if (std::abs(height) > sure_height * extent_) return height > 0;
  const auto at = [&](int i) { return corners_[face.corners[i]].vertex.w; };
  return side_of(at(0), at(1), at(2), point) > 0;
}

[[gnu::always_inline]] inline void Polytope::add_face(std::uint32_t p, std::uint32_t q,
                                                      std::uint32_t r) {
  const Point& corner = corners_[p].vertex.w;
  const Point across = stable_cross(corners_[q].vertex.w - corner, corners_[r].vertex.w - corner);
  const double inverse = 1 / std::sqrt(squared(across) + negligible);
  faces_.emplace_back(inverse * across, inverse * dot(across, corner), p, q, r);
}

inline void Polytope::join(std::uint32_t edge, std::uint32_t twin) {
  faces_[edge / 4].twins[edge % 4] = twin;
  faces_[twin / 4].twins[twin % 4] = edge;
}

inline void Polytope::enqueue(std::uint32_t face) {
  // As `std::push_heap`, but without storing the entry only to load it again.
  const double distance = faces_[face].distance;
  std::size_t hole = queue_.size();
  queue_.emplace_back();
  for (; hole > 0 && queue_[(hole - 1) / 2].distance > distance; hole = (hole - 1) / 2) {
    queue_[hole] = queue_[(hole - 1) / 2];
  }
  queue_[hole] = {distance, face};
}

bool Polytope::expand(const Vertex& vertex, double ceiling) {
  const Vertex apex = snapped(vertex);
  Face& nearest = faces_[queue_.front().face];
  if (!sees(nearest, apex.w)) return false;
  nearest.is_live = false;
  for (const std::uint32_t twin : nearest.twins) pending_.push_back(twin);
  const auto apex_index = static_cast<std::uint32_t>(corners_.size());
  corners_.push_back({apex, 0});

  const auto first_new = static_cast<std::uint32_t>(faces_.size());
  while (!pending_.empty()) {
    const std::uint32_t edge = pending_.back();
    pending_.pop_back();
    Face& face = faces_[edge / 4];
    if (!face.is_live) continue;
    if (sees(face, apex.w)) {
      face.is_live = false;
      pending_.push_back(face.twins[next_edge[edge % 4]]);
      pending_.push_back(face.twins[previous_edge[edge % 4]]);
      continue;
    }
    const auto added = static_cast<std::uint32_t>(faces_.size());
    const std::uint32_t from = face.corners[next_edge[edge % 4]];
    corners_[from].new_face = added;
    add_face(from, face.corners[edge % 4], apex_index);
    join(4 * added, edge);
  }

  for (std::uint32_t face = first_new; face < faces_.size(); ++face) {
    join(4 * face + 1, 4 * corners_[faces_[face].corners[1]].new_face + 2);
    // The first is queued in any case, so that the queue is never empty.
    if (faces_[face].distance <= ceiling || face == first_new) enqueue(face);
  }
  while (!nearest_face().is_live) {
    std::pop_heap(queue_.begin(), queue_.end(), is_farther);
    queue_.pop_back();
  }
  return true;
}

Point Polytope::witness(double tolerance) const {
  const Point foot = nearest_face().distance * nearest_face().normal;
  const auto nearest_on = [&](const Face& face) {
    const auto& [p, q, r] = face.corners;
    return nearest_vertex(corners_[p].vertex, corners_[q].vertex, corners_[r].vertex, foot);
  };
  Vertex best = nearest_on(nearest_face());
  // The foot may be on another triangle of the same plane.
  for (const Face& face : faces_) {
    if (squared(best.w - foot) <= tolerance * tolerance) break;
    if (!face.is_live || face.distance - dot(face.normal, foot) > sure_height * extent_) continue;
    const Vertex other = nearest_on(face);
    if (squared(other.w - foot) < squared(best.w - foot)) best = other;
  }
  return best.a;
}

}  // namespace graze::detail::convex
