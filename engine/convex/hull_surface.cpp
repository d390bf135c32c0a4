#include "convex/hull_surface.hpp"

#include <libqhull_r/libqhull_r.h>

#include <cstdio>
#include <memory>
#include <new>
#include <optional>
#include <string>

#include "graze/error.hpp"

namespace graze::detail::convex {
namespace {

// A set thinner than this fraction of its length has only rounding for thickness.
constexpr double flatness = 16 * epsilon;

/// Coordinates in which a set is about as wide as it is long, with its flat directions left out.
/// Qhull's tolerances suit such a set, and an affine map keeps the hull's corners.
struct RoundedOut {
  int dimension = 0;
  std::vector<double> coordinates;
};

/// The unit vector towards the point that lies farthest from the line along `first`.
Vector widest_direction(const std::vector<Vector>& offsets, const Vector& first) {
  const auto width = [&](const Vector& p) { return squared(cross(first, p)); };
  const Vector normal = stable_cross(first, *std::ranges::max_element(offsets, {}, width));
  return max_norm(normal) > 0 ? unit_or_x(cross(normal, first)) : tangents(first)[0];
}

RoundedOut rounded_out(const std::vector<Point>& points) {
  std::vector<Vector> offsets;
  offsets.reserve(points.size());
  for (const Point& p : points) offsets.push_back(to_vector(p) - to_vector(points.front()));
  const double scale = unit_scale(max_norm(*std::ranges::max_element(offsets, {}, max_norm)));
  for (Vector& offset : offsets) offset = scale * offset;

  const Vector first = unit_or_x(*std::ranges::max_element(offsets, {}, squared));
  const Vector second = widest_direction(offsets, first);
  const std::array<Vector, 3> axes{first, second, cross(first, second)};
  RoundedOut result;
  Point widths{};
  for (const Vector& offset : offsets) {
    for (int i = 0; i < 3; ++i) widths[i] = std::max(widths[i], std::abs(dot(offset, axes[i])));
  }
  result.dimension = 1;
  while (result.dimension < 3 && widths[result.dimension] > flatness * widths[0]) {
    ++result.dimension;
  }
  for (const Vector& offset : offsets) {
    for (int i = 0; i < result.dimension; ++i) {
      result.coordinates.push_back(dot(offset, axes[i]) / widths[i]);
    }
  }
  return result;
}

/// One run of Qhull, whose messages go to a buffer that nobody reads.
class QhullRun {
 public:
  QhullRun(RoundedOut& set, std::string command)
      : messages_(fmemopen(nullptr, 256, "w+"), [](std::FILE* file) { std::fclose(file); }) {
    if (!messages_) throw std::bad_alloc();
    qh_zero(state_.get(), messages_.get());
    const auto count = static_cast<int>(set.coordinates.size() / set.dimension);
    status_ = qh_new_qhull(state_.get(), set.dimension, count, set.coordinates.data(), False,
                           command.data(), nullptr, messages_.get());
  }
  QhullRun(const QhullRun&) = delete;
  QhullRun& operator=(const QhullRun&) = delete;
  ~QhullRun() {
    int pieces = 0, bytes = 0;
    qh_freeqhull(state_.get(), False);
    qh_memfreeshort(state_.get(), &pieces, &bytes);
  }

  std::optional<HullSurface> surface() const {
    if (status_ != 0) return std::nullopt;
    HullSurface result;
    for (const vertexT* vertex = state_->vertex_list; vertex->next; vertex = vertex->next) {
      result.corners.push_back(index_of(vertex));
    }
    for (const facetT* facet = state_->facet_list; facet->next; facet = facet->next) {
      if (state_->hull_dim != 3) break;
      const auto corner = [&](int i) {
        return index_of(static_cast<const vertexT*>(facet->vertices->e[i].p));
      };
      const int first = facet->toporient ? 1 : 0;
      result.triangles.push_back({corner(first), corner(1 - first), corner(2)});
    }
    // Qhull measures from planes. Past an edge of a rounded-out hull a point is not much farther.
    result.excess = 32 * (state_->max_outside + state_->DISTround);
    return result;
  }

 private:
  std::uint32_t index_of(const vertexT* vertex) const {
    return static_cast<std::uint32_t>(qh_pointid(state_.get(), vertex->point));
  }

  std::unique_ptr<std::FILE, void (*)(std::FILE*)> messages_;
  std::unique_ptr<qhT> state_ = std::make_unique<qhT>();
  int status_;
};

HullSurface run_qhull(RoundedOut& set) {
  if (auto merged = QhullRun(set, "qhull Qt").surface()) return *std::move(merged);
  // Merging can fail on clusters of nearly equal points. Moving them at random cannot.
  if (auto joggled = QhullRun(set, "qhull QJ").surface()) {
    joggled->excess = infinity;
    return *std::move(joggled);
  }
  throw Error(ErrorCode::limit_exceeded, "Qhull could not build the convex hull of the points");
}

/// Orders the corners of a polygon around it, and covers both its sides with a fan.
void add_fans(HullSurface& surface, const std::vector<double>& coordinates) {
  const auto at = [&](std::size_t i) {
    return Vector{coordinates[2 * i], coordinates[2 * i + 1], 0};
  };
  std::vector<std::uint32_t>& ring = surface.corners;
  Vector middle{};
  for (const std::uint32_t corner : ring) middle = middle + at(corner) / double(ring.size());
  std::ranges::sort(ring, {}, [&](std::uint32_t corner) {
    const Vector ray = at(corner) - middle;
    return std::copysign(1 - ray.x / sum_norm(ray), ray.y);
  });
  for (std::size_t i = 2; i < ring.size(); ++i) {
    surface.triangles.push_back({ring[0], ring[i - 1], ring[i]});
    surface.triangles.push_back({ring[0], ring[i], ring[i - 1]});
  }
}

}  // namespace

HullSurface hull_surface(const std::vector<Point>& points) {
  if (points.size() == 1) return {{0}, {}};
  RoundedOut set = rounded_out(points);
  HullSurface surface;
  if (set.dimension == 1) {
    const auto [low, high] = std::ranges::minmax_element(set.coordinates);
    surface.corners = {static_cast<std::uint32_t>(low - set.coordinates.begin()),
                       static_cast<std::uint32_t>(high - set.coordinates.begin())};
  } else {
    surface = run_qhull(set);
  }
  if (set.dimension == 2) add_fans(surface, set.coordinates);
  surface.excess += 4 * flatness;
  return surface;
}

}  // namespace graze::detail::convex
