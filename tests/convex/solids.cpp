#include "convex/solids.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace graze::test {
namespace {

using detail::Convex;
using detail::to_point;

double distance_to_segment(const Vec3& p, const Vec3& from, const Vec3& to) {
  const Vec3 run = to - from;
  const double along = run.squaredNorm() > 0 ? (p - from).dot(run) / run.squaredNorm() : 0;
  return (from + std::clamp(along, 0.0, 1.0) * run - p).norm();
}

/// In extended precision, since some faces are slivers. Zero for one that is a line but for
/// rounding.
Vec3 face_normal(const std::array<Vec3, 3>& face) {
  const Vec3 u = face[1] - face[0], v = face[2] - face[0];
  if (u.cross(v).norm() <= 1e-12 * (u.squaredNorm() + v.squaredNorm())) return Vec3::Zero();
  const auto wide = [&](int i) { return face[i].cast<long double>().eval(); };
  return (wide(1) - wide(0)).cross(wide(2) - wide(0)).normalized().cast<double>();
}

double distance_to_face(const Vec3& p, const std::array<Vec3, 3>& face) {
  const Vec3 normal = face_normal(face);
  double least = INFINITY;
  bool is_over = true;
  for (int i = 0; i < 3; ++i) {
    const Vec3 &from = face[i], &to = face[(i + 1) % 3];
    least = std::min(least, distance_to_segment(p, from, to));
    is_over = is_over && (to - from).cross(p - from).dot(normal) > 0;
  }
  return is_over ? std::min(least, std::abs(normal.dot(p - face[0]))) : least;
}

double distance_to_box(const Vec3& p, const Vec3& half) {
  return (p.cwiseAbs() - half).cwiseMax(0).norm();
}

/// By bisection on the multiplier of the nearest point.
double distance_to_ellipsoid(const Vec3& p, const Vec3& radii) {
  double low = 0, high = 2 * p.norm() * radii.maxCoeff() + 1e-250;
  const auto on_ball = [&](double t) {
    return (p.array() * radii.array() / (radii.array().square() + t)).eval();
  };
  for (int step = 0; step < 120; ++step) {
    const double middle = (low + high) / 2;
    (on_ball(middle).square().sum() > 1 ? low : high) = middle;
  }
  return ((on_ball(high) * radii.array()).matrix() - p).norm();
}

double power_of_ten(Random& random, double low, double high) {
  return std::pow(10.0, random.uniform(low, high));
}

bool one_in(int count, Random& random) { return random.integer(1, count) == 1; }

/// Parallel faces and axes: `b` is turned from `a` by quarter turns and moved by round fractions.
void align(Solid& a, Solid& b, double size, Random& random) {
  if (one_in(2, random)) a.pose.linear().setIdentity();
  Pose step = Pose::Identity();
  for (int axis = 0; axis < 3; ++axis) {
    if (one_in(3, random)) step.rotate(Eigen::AngleAxisd(std::numbers::pi / 2, Vec3::Unit(axis)));
    if (one_in(2, random)) step.translation()[axis] = size * random.integer(-8, 8) / 4;
  }
  step.linear() = step.linear().array().round();
  if (one_in(2, random))
    step.rotate(Eigen::AngleAxisd(power_of_ten(random, -16, -1), random.direction()));
  b.pose = a.pose * step;
}

/// Moves `b` until it touches `a`, or nearly.
void bring_together(const Solid& a, Solid& b, Random& random) {
  const auto found = signed_distance(a.view, a.placement(), b.view, b.placement());
  const double gap =
      random.integer(-1, 1) * std::min(a.radius, b.radius) * power_of_ten(random, -16, -1);
  b.pose.translation() += (gap - found.distance) * detail::to_vec3(found.normal);
}

}  // namespace

Solid::Solid(SolidKind solid_kind, const Vec3& half, Random& random)
    : kind(solid_kind), half_(half) {
  const double r = half.x(), length = 2 * half.z();
  if (kind == SolidKind::sphere || kind == SolidKind::capsule) {
    view = kind == SolidKind::sphere ? Convex(Sphere(r)) : Convex(Capsule(r, length));
    half_ = {0, 0, kind == SolidKind::sphere ? 0 : half.z()};
    rounding_ = r;
  } else if (kind == SolidKind::cylinder || kind == SolidKind::cone) {
    view = kind == SolidKind::cone ? Convex(Cone(r, length)) : Convex(Cylinder(r, length));
    half_.y() = r;
  } else if (kind == SolidKind::box || kind == SolidKind::ellipsoid) {
    view = kind == SolidKind::box ? Convex(Box(2 * half)) : Convex(Ellipsoid(half));
  } else if (kind == SolidKind::custom) {
    // A box with rounded edges, which has flat, singly curved and doubly curved parts.
    const auto shape = std::make_shared<SupportShape>([half](const Vec3& d) -> Vec3 {
      return (d.array() < 0).select(-half, half) / 2 + half.x() / 2 * d;
    });
    view = Convex(*shape);
    owner_ = shape;
    half_ = half / 2;
  } else {
    make_polytope(random);
  }
  radius = Vec3(height(Vec3::UnitX()), height(Vec3::UnitY()), height(Vec3::UnitZ())).norm();
  if (!points_.empty()) radius = half.norm();
}

void Solid::make_polytope(Random& random) {
  const bool on_lattice = one_in(3, random);
  const Pose tilt = one_in(3, random) ? random.pose(0) : Pose::Identity();
  points_.resize(kind == SolidKind::triangle ? 3 : random.integer(1, 20));
  for (Vec3& point : points_) {
    const Vec3 draw = on_lattice ? Vec3(random.point(1.4).array().round()) : random.direction();
    point = tilt * draw.cwiseProduct(half_);
  }
  if (kind == SolidKind::triangle) {
    view =
        Convex(detail::Triangle{to_point(points_[0]), to_point(points_[1]), to_point(points_[2])});
    faces_ = {{points_[0], points_[1], points_[2]}};
    return;
  }
  const auto hull = std::make_shared<ConvexHull>(points_);
  view = Convex(*hull);
  owner_ = hull;
  const std::vector<Vec3> corners = hull->vertices();
  for (const auto& [i, j, k] : hull->triangles())
    faces_.push_back({corners[i], corners[j], corners[k]});
  if (faces_.empty()) faces_ = {{corners.front(), corners.back(), corners.back()}};
}

double Solid::height(const Vec3& normal) const {
  const Vec3 d = pose.linear().transpose() * normal;
  const double rim = half_.x() * std::sqrt(d.x() * d.x() + d.y() * d.y());
  switch (kind) {
    case SolidKind::cylinder:
      return rim + half_.z() * std::abs(d.z());
    case SolidKind::cone:
      return std::max(half_.z() * d.z(), rim - half_.z() * d.z());
    case SolidKind::ellipsoid:
      return half_.cwiseProduct(d).norm();
    case SolidKind::custom:
      return half_.dot(d.cwiseAbs()) + half_.x() * d.norm();
    default:
      break;
  }
  if (points_.empty()) return half_.dot(d.cwiseAbs()) + rounding_;
  double most = -INFINITY;
  for (const Vec3& point : points_) most = std::max(most, point.dot(d));
  return most;
}

double Solid::distance_to_polytope(const Vec3& local) const {
  double least = INFINITY;
  int planes = 0, planes_above = 0;
  for (const auto& face : faces_) {
    least = std::min(least, distance_to_face(local, face));
    const Vec3 normal = face_normal(face);
    planes += int{!normal.isZero()};
    planes_above += int{normal.dot(local - face[0]) < 0};
  }
  return planes >= 4 && planes_above == planes && local.norm() <= 2 * radius ? 0 : least;
}

double Solid::distance_to(const Vec3& point) const {
  if (kind == SolidKind::sphere || kind == SolidKind::capsule) {
    const Vec3 end = pose.linear() * half_;
    return std::max(0.0, distance_to_segment(point - pose.translation(), -end, end) - rounding_);
  }
  const Vec3 p = pose.linear().inverse() * (point - pose.translation());
  const Vec3 in_profile(std::hypot(p.x(), p.y()), 0, p.z());
  const double r = half_.x(), h = half_.z();
  switch (kind) {
    case SolidKind::box:
      return distance_to_box(p, half_);
    case SolidKind::cylinder:
      return distance_to_box(in_profile, half_);
    case SolidKind::cone:
      return distance_to_face(in_profile, {{{-r, 0, -h}, {r, 0, -h}, {0, 0, h}}});
    case SolidKind::ellipsoid:
      return distance_to_ellipsoid(p, half_);
    case SolidKind::custom:
      return std::max(0.0, distance_to_box(p, half_) - r);
    default:
      return distance_to_polytope(p);
  }
}

std::vector<Vec3> Solid::edges() const {
  std::vector<Vec3> result{pose.linear().col(2), pose.linear().col(0), pose.linear().col(1)};
  for (const auto& face : faces_) {
    for (int i = 0; i < 3; ++i) {
      const Vec3 &from = face[i], &to = face[(i + 1) % 3];
      const bool is_twin = faces_.size() > 1 && to_point(to) < to_point(from);
      if (to != from && !is_twin) result.push_back((pose.linear() * (to - from)).normalized());
    }
  }
  return result;
}

Solid random_solid(SolidKind kind, double size, Random& random) {
  Vec3 half = Vec3::Ones();
  const int style = random.integer(0, 9);
  for (int i = 0; i < 3; ++i) {
    if (style >= 2) half[i] = style == 2 ? random.integer(1, 4) / 4.0 : random.uniform(0.2, 1);
    if (style == 1) half[i] -= power_of_ten(random, -9, -1);
    if (style == 3 && one_in(2, random)) half[i] = 0;
    if (style == 4 && one_in(2, random)) half[i] = power_of_ten(random, -15, -1);
  }
  return {kind, size * half, random};
}

Solid any_placed_solid(Random& random) {
  Solid solid = random_solid(static_cast<SolidKind>(random.integer(0, solid_kinds - 1)), 1, random);
  solid.pose = random.pose(1);
  return solid;
}

std::array<Solid, 2> random_pair(SolidKind kind_a, SolidKind kind_b, Random& random) {
  const double size = one_in(8, random) ? power_of_ten(random, -45, 45) : 1;
  const double ratio = one_in(8, random) ? std::pow(1e6, random.integer(-2, 2) / 2.0) : 1;
  Solid a = random_solid(kind_a, size, random);
  Solid b = kind_a == kind_b && one_in(4, random) ? a : random_solid(kind_b, size * ratio, random);
  const double span = a.radius + b.radius;
  a.pose = random.pose(span);
  b.pose = a.pose * random.pose(span * (one_in(16, random) ? power_of_ten(random, 0, 6) : 0.7));
  if (one_in(3, random)) align(a, b, size, random);
  if (one_in(8, random)) {
    const double shift = one_in(2, random) ? 0 : span * power_of_ten(random, -12, -1);
    b.pose.translation() = a.pose.translation() + random.point(shift);
  }
  const Vec3 far = one_in(8, random) ? random.point(1e6 * size) : Vec3::Zero();
  for (Solid* solid : {&a, &b}) {
    solid->pose.translation() += far;
    if (one_in(12, random))
      solid->pose.linear() = solid->pose.linear().cast<float>().cast<double>();
  }
  if (one_in(3, random)) bring_together(a, b, random);
  return {a, b};
}

double overlap_along(const Solid& a, const Solid& b, const Vec3& normal) {
  return a.height(normal) + b.height(-normal) -
         normal.dot(b.pose.translation() - a.pose.translation());
}

double least_overlap(const Solid& a, const Solid& b, Random& random) {
  std::vector<Vec3> edges = a.edges();
  for (const Vec3& edge : b.edges()) edges.push_back(edge);
  using Trial = std::pair<double, Vec3>;
  const auto improve = [&](Trial& trial, const Vec3& direction) {
    if (direction.squaredNorm() < 1e-40) return false;
    const Vec3 normal = direction.normalized();
    const double overlap = overlap_along(a, b, normal);
    const bool is_better = overlap < trial.first;
    if (is_better) trial = {overlap, normal};
    return is_better;
  };
  // The best start in each octant.
  std::vector<Trial> trials(8, {INFINITY, Vec3::UnitX()});
  const auto offer = [&](const Vec3& d) {
    const int octant = int{d.x() < 0} + 2 * int{d.y() < 0} + 4 * int{d.z() < 0};
    improve(trials[octant], d);
    improve(trials[7 - octant], -d);
  };
  for (std::size_t i = 0; i < edges.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) offer(edges[i].cross(edges[j]));
  }
  for (int i = 0; i < 60; ++i) offer(random.point(1));
  std::ranges::sort(trials, {}, &Trial::first);
  trials.resize(4);
  double least = INFINITY;
  for (Trial& trial : trials) {
    // Turning about an edge follows the crease that the edge puts in the overlap.
    double angle = 0.3;
    for (int step = 0; step < 200 && angle > 1e-6; ++step) {
      const Vec3 n = trial.second;
      const auto slope = [&](const Vec3& edge) { return std::abs(edge.dot(n)); };
      const std::array<Vec3, 4> axes{*std::ranges::min_element(edges, {}, slope),
                                     a.pose.linear().col(2), b.pose.linear().col(2),
                                     random.point(1).normalized()};
      const bool moved = std::ranges::any_of(axes, [&](const Vec3& axis) {
        const Vec3 side = angle * axis.cross(n);
        const Vec3 turned = n + angle / 2 * axis.cross(side);
        return improve(trial, turned + side) || improve(trial, turned - side);
      });
      angle *= moved ? 1 : 0.4;
    }
    least = std::min(least, trial.first);
  }
  return least;
}

}  // namespace graze::test
