#include "shape/model/inside.hpp"

#include "tree/ray/tree_ray.hpp"

namespace graze::detail {
namespace {

/// Adds up the triangles that a ray along the world's x axis passes through.
class WindingCount final : public RaySink {
 public:
  WindingCount(const PlacedModel& model, const Point& point)
      : mesh_(model.mesh()),
        copies_(model.data.trees.copies),
        point_(point),
        ray_({point, {1, 0, 0}}, model.tree()) {
    if (!ray_.starts_in_bounds) return;
    if (model.data.options.solid) sides_ = model.data.sides();
    for (const Tree& tree : model.data.trees.searched()) {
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

}  // namespace

bool model_contains(const PlacedModel& model, const Point& point) {
  return WindingCount(model, point).is_inside();
}

}  // namespace graze::detail
