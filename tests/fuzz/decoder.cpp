#include "decoder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace graze::fuzz {
namespace {

class Decoder {
 public:
  Decoder(std::string_view bytes, double scale) : bytes_(bytes) {
    constexpr std::array exponents{0, 0, 0, 0, 20, -20, 140, -110};
    unit_ = std::ldexp(scale, exponents[below(exponents.size())]);
  }

  PlacedShape placed_shape() {
    size_ = reach_ = 0;
    const Shape body = shape();
    const Pose start = pose();
    const Pose end = below(2) == 0 ? start : pose();
    const double travel = std::max(start.translation().norm(), end.translation().norm());
    return {body, start, end, size_, reach_ + travel};
  }

  double length() { return std::abs(number()) * unit_; }

 private:
  /// Past the end, every byte is 0.
  unsigned below(unsigned limit) {
    if (bytes_.empty()) return 0;
    const auto byte = static_cast<unsigned char>(bytes_.front());
    bytes_.remove_prefix(1);
    return byte % limit;
  }

  double number() {
    const unsigned code = below(256);
    const double snapped = (static_cast<int>((code + 4) % 8) - 4) / 2.0;
    if (code < 192) return snapped;
    if (code < 208) return last_;
    if (code < 232) return last_ = snapped + below(256) / 509.0;
    if (code < 240) return last_ = snapped * (1 + std::numeric_limits<double>::epsilon());
    if (code < 252) return last_ = snapped + std::ldexp(1, -static_cast<int>(below(64)));
    return last_ = std::ldexp(snapped + 2.5, static_cast<int>(below(40)));
  }

  Vec3 point() { return Vec3{number(), number(), number()} * unit_; }

  Pose pose() {
    Pose result = Pose::Identity();
    if (const unsigned kind = below(4); kind >= 2) {
      const Eigen::Vector4d turn{number(), number(), number(), number()};
      if (turn.norm() > 0) result.linear() = Eigen::Quaterniond(turn.normalized()).matrix();
      if (kind == 3) result.linear() = result.linear().cast<float>().cast<double>();
    }
    result.translation() = point();
    return result;
  }

  std::vector<Vec3> points(std::size_t count) {
    std::vector<Vec3> result(count);
    for (Vec3& each : result) each = point();
    return result;
  }

  void measure(const Eigen::AlignedBox3d& bounds) {
    size_ = bounds.diagonal().norm() / 2;
    reach_ = size_ + bounds.center().norm();
  }

  Vec3 half_sizes() {
    Vec3 half{length(), length(), length()};
    measure({-half, half});
    return half;
  }

  Sphere sphere() {
    const double radius = length();
    measure({Vec3::Constant(-radius), Vec3::Constant(radius)});
    return Sphere(radius);
  }

  template <class Round>
  Round round() {
    const double radius = length();
    const double half = length();
    const Vec3 corner(radius, radius, half + (std::is_same_v<Round, Capsule> ? radius : 0));
    measure({-corner, corner});
    return Round(radius, 2 * half);
  }

  ConvexHull hull() {
    std::vector<Vec3> corners = points(1 + below(8));
    Eigen::AlignedBox3d bounds;
    for (const Vec3& corner : corners) bounds.extend(corner);
    measure(bounds);
    return ConvexHull(std::move(corners));
  }

  /// A solid is made of tetrahedra, which may overlap or have no volume.
  Model model(bool is_solid) {
    TriangleMesh mesh{points(1 + below(10)), {}};
    const auto index = [&] { return below(static_cast<unsigned>(mesh.vertices.size())); };
    Eigen::AlignedBox3d bounds;
    for (unsigned left = 1 + below(is_solid ? 3 : 20); left > 0; --left) {
      const std::array corners{index(), index(), index(), is_solid ? index() : 0};
      const auto [p, q, r, s] = corners;
      mesh.triangles.push_back({p, q, r});
      if (is_solid) mesh.triangles.insert(mesh.triangles.end(), {{q, p, s}, {r, q, s}, {p, r, s}});
      for (int i = 0; i < (is_solid ? 4 : 3); ++i) bounds.extend(mesh.vertices[corners[i]]);
    }
    measure(bounds);
    return Model(std::move(mesh), {is_solid, Vec3::Ones(), static_cast<BoxType>(below(2))});
  }

  Shape shape() {
    switch (below(13)) {
      case 0:
        return Box(2 * half_sizes());
      case 1:
        return sphere();
      case 2:
        return Ellipsoid(half_sizes());
      case 3:
        return round<Capsule>();
      case 4:
        return round<Cylinder>();
      case 5:
        return round<Cone>();
      case 6:
        return hull();
      case 7: {
        const Vec3 normal{number(), number(), number()};
        const double offset = number() * unit_;
        reach_ = std::abs(offset) / normal.norm();
        return HalfSpace(normal, offset);
      }
      case 8:
        return model(true);
      default:
        return model(false);
    }
  }

  std::string_view bytes_;
  double unit_ = 1;
  double last_ = 0;
  // Of the shape that is being read.
  double size_ = 0, reach_ = 0;
};

}  // namespace

ShapePair decode_pair(std::string_view bytes, double scale) {
  Decoder decoder(bytes, scale);
  return {decoder.placed_shape(), decoder.placed_shape(), decoder.length() / 4};
}

}  // namespace graze::fuzz
