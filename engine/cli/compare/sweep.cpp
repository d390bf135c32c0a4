#include "compare/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "graze/collision.hpp"

namespace graze::cli {
namespace {

using Engine = std::mt19937_64;

/// In [0, 1). The standard distributions differ between libraries, and a seed should not.
double draw_fraction(Engine& engine) { return static_cast<double>(engine() >> 11) * 0x1p-53; }

template <class Vector>
Vector draw_unit_vector(Engine& engine) {
  Vector vector;
  do {
    for (double& value : vector) value = 2 * draw_fraction(engine) - 1;
  } while (vector.squaredNorm() > 1 || vector.squaredNorm() < 1e-6);
  return vector.normalized();
}

/// Draws points evenly over a mesh's area.
class SurfaceSampler {
 public:
  explicit SurfaceSampler(const Model& model) : model_(model) {
    double total = 0;
    for (std::size_t i = 0; i < model.triangle_count(); ++i) {
      const auto [p, q, r] = model.triangle(i);
      running_area_.push_back(total += (q - p).cross(r - p).norm());
    }
  }

  Vec3 draw(Engine& engine) const {
    const double area = draw_fraction(engine) * running_area_.back();
    const auto [p, q, r] =
        model_.triangle(std::ranges::lower_bound(running_area_, area) - running_area_.begin());
    const double across = std::sqrt(draw_fraction(engine));
    return p + across * ((q - p) + draw_fraction(engine) * (r - q));
  }

 private:
  const Model& model_;
  std::vector<double> running_area_;
};

/// A line of poses of B. At distance 0 a point of each surface coincides, so the meshes meet even
/// if they are hollow, thin, or far from their origins.
struct Approach {
  Pose end;
  Vec3 backwards;

  Pose at(double distance) const { return Eigen::Translation3d(distance * backwards) * end; }
};

Approach draw_approach(const SurfaceSampler& a, const SurfaceSampler& b, Engine& engine) {
  Pose end(Eigen::Quaterniond(draw_unit_vector<Eigen::Vector4d>(engine)));
  const Vec3 point_a = a.draw(engine);
  const Vec3 point_b = b.draw(engine);
  end.translation() = point_a - end.linear() * point_b;
  return {end, draw_unit_vector<Vec3>(engine)};
}

/// The distance at which B first touches A, coming in from `far` in steps that are small beside
/// `scale`. A brush that is shorter than a step may be passed over.
double first_contact(const Model& a, const Model& b, const Approach& approach, double far,
                     double scale) {
  const auto meets_at = [&](double distance) {
    return intersects(a, Pose::Identity(), b, approach.at(distance));
  };
  int steps_left = static_cast<int>(std::min(64 * far / scale, 16384.0));
  const double step = far / steps_left;
  while (steps_left > 0 && !meets_at(steps_left * step)) --steps_left;

  double touching = steps_left * step;
  for (int halvings = 1; halvings <= 24; ++halvings) {
    const double further = touching + std::ldexp(step, -halvings);
    if (meets_at(further)) touching = further;
  }
  return touching;
}

std::vector<SweepRow> rows_without_poses(double far, double scale) {
  constexpr int finest_power = -10;
  std::vector<SweepRow> rows{{far, {}}};
  for (int power = 0; power >= finest_power; power -= 2) {
    rows.push_back({std::ldexp(scale, power), {}});
  }
  rows.push_back({0.0, {}});
  for (int power = finest_power; power < 0; power += 2) {
    rows.push_back({-std::ldexp(scale, power), {}});
  }
  return rows;
}

}  // namespace

std::vector<SweepRow> sweep_through_contact(const MeshFile& a, const MeshFile& b,
                                            std::size_t approaches, std::uint64_t seed) {
  const double radius = smaller_radius(a, b);
  const double scale = radius > 0 ? radius : 1;
  // No point of a mesh is further than its diameter from the point that was drawn on it.
  const double far = 2 * std::max(a.radius() + b.radius(), scale);
  std::vector<SweepRow> rows = rows_without_poses(far, scale);

  Engine engine(seed);
  const SurfaceSampler surface_a(a.model);
  const SurfaceSampler surface_b(b.model);
  for (std::size_t i = 0; i < approaches; ++i) {
    const Approach approach = draw_approach(surface_a, surface_b, engine);
    const double contact = first_contact(a.model, b.model, approach, far, scale);
    for (SweepRow& row : rows) row.poses.push_back(approach.at(contact + *row.gap));
  }
  return rows;
}

}  // namespace graze::cli
