#include "query/solid.hpp"

#include "tree/ray/tree_ray.hpp"
#include "tree/relative_frames.hpp"

namespace graze::detail {
namespace {

/// Adds up the triangles that a ray along the world's x axis passes through.
class WindingCount final : public RaySink {
 public:
  WindingCount(const PlacedModel& model, const Point& point)
      : mesh_(model.mesh()),
        copies_(model.data.copies),
        point_(point),
        ray_({point, {1, 0, 0}}, model.tree()) {
    if (!ray_.starts_in_bounds) return;
    if (model.data.options.solid) sides_ = model.data.sides();
    for (const Tree& tree : model.data.trees()) {
      if (&tree != &model.searched) ray_ = TreeRay({point, {1, 0, 0}}, {tree, model.placement});
      if (sides_.empty()) ray_.set_limit(0);
      walk_ray(tree, ray_, *this);
    }
  }

  bool is_inside() const { return is_on_surface_ || winding_ != 0 || unsigned_crossings_ % 2 != 0; }

  void take(std::uint32_t triangle) override {
    const Crossing crossing = crossing_along_x(point_, mesh_.triangle(triangle));
    if (crossing.holds_point) {
      is_on_surface_ = true;
      ray_.stop();
    } else if (crossing.sign != 0 && !sides_.empty()) {
      copies_.for_each_like(triangle, [&](std::uint32_t like) {
        winding_ += crossing.sign * sides_[like];
        if (sides_[like] == 0) ++unsigned_crossings_;
      });
    }
  }

 private:
  PlacedMesh mesh_;
  const Copies& copies_;
  Point point_;
  TreeRay ray_;
  std::span<const std::int8_t> sides_;
  bool is_on_surface_ = false;
  int winding_ = 0;
  int unsigned_crossings_ = 0;
};

Nearest common_point(const Point& point, std::uint32_t triangle_a) {
  return {{0, point, point, {0, 0, 1}}, {triangle_a, no_index}};
}

/// A corner of `a` that `b` contains, if `b` is solid.
std::optional<Nearest> enclosed_corner(const PlacedModel& a, const PlacedModel& b) {
  const ModelFrame& frame_a = a.data.tree.frame;
  const ModelFrame& frame_b = b.data.tree.frame;
  if (!b.data.options.solid || world_bounds_apart(frame_a, a.placement, frame_b, b.placement))
    return std::nullopt;

  const Point center =
      a.placement.to_local(b.placement.to_world(frame_b.origin + frame_b.bounds_center));
  const double radius = norm1(frame_b.bounds_half);
  const double reach =
      radius + 16 * (a.placement.skew + b.placement.skew) * (radius + norm1(center)) +
      4 * (world_rounding(frame_a, a.placement) + world_rounding(frame_b, b.placement));
  const PieceCorner* corner = find_corner(a.data.pieces(), center, reach, [&](const Point& point) {
    return model_contains(b, a.placement.to_world(point));
  });
  if (corner == nullptr) return std::nullopt;
  return common_point(a.placement.to_world(corner->point), corner->triangle);
}

}  // namespace

bool model_contains(const PlacedModel& model, const Point& point) {
  return WindingCount(model, point).is_inside();
}

std::optional<Nearest> enclosed_point(const PlacedModel& a, const PlacedModel& b) {
  if (const auto found = enclosed_corner(a, b)) return found;
  if (const auto found = enclosed_corner(b, a)) return swapped(*found);
  return std::nullopt;
}

std::optional<Nearest> enclosed_point(const PlacedConvex& a, const PlacedModel& b) {
  if (!b.data.options.solid) return std::nullopt;
  const Point point = support(a.shape.core(), a.placement, {0, 0, 1});
  if (!model_contains(b, point)) return std::nullopt;
  return common_point(point, no_index);
}

}  // namespace graze::detail
