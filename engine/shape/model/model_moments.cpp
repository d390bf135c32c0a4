// The divergence theorem gives exact moments, but counts each point as often as the surface winds
// round it. Where that is neither 0 nor 1, as where shells overlap, lines through the model measure
// the difference.

#include <algorithm>
#include <cmath>

#include "base/quaternion.hpp"
#include "mesh/edges.hpp"
#include "mesh/weld.hpp"
#include "shape/model/inside.hpp"
#include "shape/model/model_cache.hpp"
#include "tree/ray/tree_ray.hpp"

namespace graze::detail {
namespace {

// Lines for each direction. The few decide whether more are needed,
constexpr int few_lines = 256;
constexpr int most_lines = 1 << 14;
// which they are until the directions agree on the volume to within this share.
constexpr double agreed_share = 0.004;

// Turns of the model, so that lines along x run at no simple angle to its faces.
constexpr std::array<Quaternion, 3> views{
    {{0.83, {0.19, 0.41, -0.32}}, {0.29, {0.61, 0.67, 0.13}}, {0.59, {-0.43, 0.53, 0.37}}}};

/// Integrals of 1, x and xx' over a volume.
struct Integrals {
  void add(double weight, const Integrals& other) {
    volume += weight * other.volume;
    first = first + weight * other.first;
    for (int i = 0; i < 3; ++i) second[i] = second[i] + weight * other.second[i];
  }

  double volume = 0;
  Point first{};
  Matrix second{};
};

/// What lines find. Points are from the centre of the exact moments, in units of the model's scale.
struct LineSums {
  Integrals inside;  // Of the points that the model contains.
  Integrals wound;   // Of all points, each times the weight that the exact moments give it.
  bool do_differ = false;
};

class LineSampler final : public RaySink {
 public:
  LineSampler(const ModelData& model, std::span<const std::int8_t> weights, const Point& center)
      : model_(model), weights_(weights), center_(center), scale_(model.trees.whole.frame.scale) {}

  /// Each line passes through a triangle that is drawn by the area of its shadow, so that thin and
  /// scattered parts get their share.
  void sample(const Quaternion& view, int count, LineSums& sums) {
    placement_.rotation = view.unit().matrix();
    placement_.translation = -placement_.rotated(center_);
    std::vector<double> shadows(model_.mesh.triangles.size());
    double total = 0;
    for (std::uint32_t t = 0; t < shadows.size(); ++t) {
      const auto [a, b, c] = model_.mesh.triangle(t);
      total += std::abs(dot(placement_.rotation[0], cross((b - a) / scale_, (c - a) / scale_))) / 2;
      shadows[t] = total;
    }
    for (int i = 0; i < count && total > 0; ++i) {
      const auto drawn = std::ranges::lower_bound(shadows, total * (i + 0.5) / count);
      const auto [a, b, c] = world_triangle(static_cast<std::uint32_t>(drawn - shadows.begin()));
      // Steps of the plastic number's inverse powers spread evenly over a square.
      const auto fraction = [](double x) { return x - static_cast<int>(x); };
      const double u = std::sqrt(fraction(0.5 + 0.7548776662466927 * i));
      const double v = fraction(0.5 + 0.5698402909980532 * i);
      trace(a + u * ((b - a) + v * (c - b)));
      add_line(total / count / views.size(), sums);
    }
  }

  void take(std::uint32_t triangle) override {
    const Triangle corners = world_triangle(triangle);
    const int sign = crossing_along_x(origin_, corners).sign;
    if (sign == 0) return;
    const double travel = first_parameter({origin_, {1, 0, 0}}, corners).value_or(0);
    crossings_.push_back({(origin_.x + travel) / scale_, triangle, sign});
  }

 private:
  struct LineCrossing {
    double x;
    std::uint32_t triangle;
    int sign;
  };

  Triangle world_triangle(std::uint32_t index) const {
    return placement_.to_world(model_.mesh.triangle(index));
  }

  void trace(const Point& through) {
    origin_ = {through.x - 4 * scale_, through.y, through.z};
    crossings_.clear();
    for (const Tree& tree : model_.trees.searched()) {
      TreeRay ray({origin_, {1, 0, 0}}, {tree, placement_});
      walk_ray(tree, ray, *this);
    }
    std::ranges::sort(crossings_, {}, [](const auto& c) { return std::pair(c.x, c.triangle); });
  }

  /// A line is drawn in proportion to the triangles that it crosses, so it shares `area` among
  /// them.
  void add_line(double area, LineSums& sums) const {
    // A shorter stretch lies between faces that are flush but for the rounding of a file.
    constexpr double least_stretch = 0x1p-20;
    int crossed = 0;
    for (const LineCrossing& crossing : crossings_)
      crossed += 1 + static_cast<int>(model_.trees.copies.of(crossing.triangle).size());
    Winding winding;
    int weight = 0;
    for (std::size_t i = 0; i + 1 < crossings_.size(); ++i) {
      const auto [x, triangle, sign] = crossings_[i];
      winding.cross(model_, triangle, sign);
      model_.trees.copies.for_each_like(
          triangle, [&, leaves = sign](std::uint32_t like) { weight -= leaves * weights_[like]; });
      const double stretch = crossings_[i + 1].x - x;
      if (stretch < least_stretch) continue;
      const Point middle =
          placement_.unrotated({x + stretch / 2, origin_.y / scale_, origin_.z / scale_});
      const Matrix along = plus_square({}, stretch * stretch / 12, placement_.rotation[0]);
      const Integrals per_volume{1, middle, plus_square(along, 1, middle)};
      const int inside = winding.is_inside() ? 1 : 0;
      sums.inside.add(inside * stretch * area / crossed, per_volume);
      sums.wound.add(weight * stretch * area / crossed, per_volume);
      sums.do_differ |= inside != weight;
    }
  }

  const ModelData& model_;
  std::span<const std::int8_t> weights_;
  Point center_;
  double scale_;
  Placement placement_ = identity_placement;
  Point origin_{};
  std::vector<LineCrossing> crossings_;
};

/// For each triangle, 1 if it faces out, -1 if it faces in, and 0 if it bounds nothing.
std::vector<std::int8_t> outward_weights(const ModelData& model) {
  std::vector<std::int8_t> weights(model.sides().begin(), model.sides().end());
  if (model.options.solid) {
    // The features know which way each shell is wound, unless it lies within another.
    const auto& facets = model.features().facets;
    const bool is_known = std::ranges::none_of(facets, [](const auto& f) { return f.side == 0; });
    if (is_known) std::ranges::transform(facets, weights.begin(), &MeshFeatures::Facet::side);
  }
  const Point origin = model.mesh.triangle(0)[0];
  const double scale = model.trees.whole.frame.inverse_scale;
  double volume = 0;
  for (std::uint32_t t = 0; t < weights.size(); ++t) {
    if (!model.seal.is_wall(t)) weights[t] = 0;
    const auto [a, b, c] = model.mesh.triangle(t);
    volume += weights[t] * dot(scale * (a - origin), cross(scale * (b - a), scale * (c - a)));
  }
  for (std::int8_t& weight : weights)
    weight = static_cast<std::int8_t>(volume < 0 ? -weight : weight);
  return weights;
}

VolumeMoments inside_moments(const ModelData& model) {
  const std::vector<std::int8_t> weights = outward_weights(model);
  VolumeMoments exact = filled_moments(model.mesh.vertices, model.mesh.triangles, weights);
  LineSampler sampler(model, weights, exact.center);
  LineSums sums;
  for (int count = few_lines; count <= most_lines; count *= 4) {
    sums = {};
    double least = infinity, most = -infinity;
    for (const Quaternion& view : views) {
      const double before = sums.inside.volume - sums.wound.volume;
      sampler.sample(view, count, sums);
      const double surplus = sums.inside.volume - sums.wound.volume - before;
      least = std::min(least, surplus);
      most = std::max(most, surplus);
    }
    if (!sums.do_differ) return exact;
    // Three directions may agree by chance, but the error is also far less than what they correct.
    const double doubt = std::max(most - least, std::abs(most + least) / std::sqrt(count));
    if (exact.thickness > 0 && views.size() * doubt <= agreed_share * sums.inside.volume) break;
  }
  if (sums.inside.volume == 0) return exact;

  // The lines err alike in both sums, so the exact moments take out most of that error. They are
  // of no use if their weights cancel, in which case they describe a shell.
  const double scale = model.trees.whole.frame.scale;
  const double cube = scale * scale * scale;
  Integrals inside = sums.inside;
  if (exact.thickness > 0 && sums.wound.volume > 0) {
    const double share = std::min(sums.inside.volume / sums.wound.volume, 1.0);
    inside.add(share * exact.volume / cube, {1, {}, scaled(1 / (scale * scale), exact.spread)});
    inside.add(-share, sums.wound);
  }
  double area = 0;
  for (std::uint32_t t = 0; t < weights.size(); ++t) {
    const auto [a, b, c] = model.mesh.triangle(t);
    area += length(cross(b - a, c - a)) / 2;
  }
  const Point mean = inside.first / inside.volume;
  const Matrix spread = plus_square(scaled(1 / inside.volume, inside.second), -1, mean);
  return {cube * inside.volume, exact.center + scale * mean, scaled(scale * scale, spread),
          4 * cube * inside.volume / area};
}

}  // namespace

VolumeMoments model_moments(const ModelData& model) {
  const IndexedMesh& mesh = model.mesh;
  if (!model.options.solid && !Closure(welded(mesh.published())).is_closed()) {
    const std::optional<Model> twin = model.made_solid();
    return twin ? ModelData::of(*twin).volume_moments()
                : shell_moments(mesh.vertices, mesh.triangles);
  }
  VolumeMoments moments = inside_moments(model);
  if (model.seal.has_sheets) {
    std::vector<IndexTriangle> sheets;
    for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
      if (model.seal.roles[t] == Seal::Role::sheet) sheets.push_back(mesh.triangles[t]);
    }
    moments.add(shell_moments(mesh.vertices, sheets));
  }
  return moments;
}

}  // namespace graze::detail
