#include "shape/model/inside.hpp"

#include "tree/ray/tree_ray.hpp"

namespace graze::detail {
namespace {

/// Adds up the triangles that a ray along the world's x axis passes through.
class WindingCount final : public RaySink {
 public:
  WindingCount(const PlacedModel& model, const Point& point)
      : mesh_(model.mesh()),
        data_(model.data),
        point_(point),
        ray_({point, {1, 0, 0}}, model.tree()) {
    if (!ray_.starts_in_bounds) return;
    is_solid_ = model.data.options.solid;
    for (const Tree& tree : model.data.trees.searched()) {
      if (&tree != &model.searched) ray_ = TreeRay({point, {1, 0, 0}}, {tree, model.placement});
      if (!is_solid_) ray_.set_limit(0);
      walk_ray(tree, ray_, *this);
    }
  }

  bool is_inside() const { return is_on_surface_ || winding_.is_inside(); }

  void take(std::uint32_t triangle) override {
    const Crossing crossing = crossing_along_x(point_, mesh_.triangle(triangle));
    if (crossing.holds_point) {
      is_on_surface_ = true;
      ray_.stop();
    } else if (crossing.sign != 0 && is_solid_) {
      winding_.cross(data_, triangle, crossing.sign);
    }
  }

 private:
  PlacedMesh mesh_;
  const ModelData& data_;
  Point point_;
  TreeRay ray_;
  bool is_solid_ = false;
  bool is_on_surface_ = false;
  Winding winding_;
};

}  // namespace

void Winding::cross(const ModelData& model, std::uint32_t triangle, int sign) {
  const std::span<const std::int8_t> sides = model.sides();
  model.trees.copies.for_each_like(triangle, [&](std::uint32_t like) {
    if (!model.seal.is_wall(like)) return;
    number_ += sign * sides[like];
    if (sides[like] == 0) is_odd_ = !is_odd_;
  });
}

bool model_contains(const PlacedModel& model, const Point& point) {
  return WindingCount(model, point).is_inside();
}

}  // namespace graze::detail
