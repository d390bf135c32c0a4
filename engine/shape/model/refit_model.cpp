#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "base/public_types.hpp"
#include "base/subnormals.hpp"
#include "graze/error.hpp"
#include "mesh/edges.hpp"
#include "shape/model/model_origin.hpp"
#include "tree/build/build.hpp"
#include "tree/build/forest.hpp"
#include "tree/build/refit.hpp"

namespace graze {
namespace detail {
namespace {

// A tree is built again once it is this many times as loose as it was.
constexpr double most_loosening = 1.3;

/// New places for the vertices of a model.
class Deformation {
 public:
  Deformation(const ModelData& model, std::span<const Vec3> vertices)
      : model_(model),
        vertices_(vertices),
        scale_(to_point(model.options.scale)),
        needs_welding_(vertices.size() != model.mesh.vertices.size()) {
    if (needs_welding_ && vertices.size() != model.origin->vertex_count) {
      throw Error(ErrorCode::invalid_argument,
                  "the model has " + std::to_string(model.origin->vertex_count) +
                      " vertices, but is given " + std::to_string(vertices.size()));
    }
    Point low = Bounds().min, high = Bounds().max;
    double sum = 0;
    for (const Vec3& vertex : vertices) {
      const double x = scale_.x * vertex[0], y = scale_.y * vertex[1], z = scale_.z * vertex[2];
      low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)};
      high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
      sum += x + y + z;
    }
    bounds_ = {low, high};
    is_finite_ = std::isfinite(sum);
  }

  /// Whether the model's triangles and seal still hold. If not, it is built again, which also finds
  /// the words for any fault.
  bool can_refit() const {
    return is_finite_ && bounds_.reach() <= max_coordinate &&
           max_norm(bounds_.size()) >= min_size && stays_closed() &&
           (!needs_welding_ || keeps_welds());
  }

  std::shared_ptr<const ModelData> rebuilt() const {
    TriangleMesh mesh{{vertices_.begin(), vertices_.end()}, model_.mesh.triangles};
    mesh.triangles.resize(model_.given_triangles());
    for (std::size_t i = 0; i < mesh.triangles.size() && needs_welding_; ++i)
      mesh.triangles[i] = model_.origin->given_triangle(i);
    return built_model(std::move(mesh), model_.options);
  }

  /// `target` is the model, or a copy of it.
  void apply(ModelData& target) const {
    Tree& tree = target.trees.whole;
    const double as_built = target.origin->looseness.get([&] { return looseness(tree); });
    if (needs_welding_) {
      weld_into(target.mesh.vertices);
      for (Point& vertex : target.mesh.vertices) vertex = product(scale_, vertex);
    } else {
      std::ranges::transform(vertices_, target.mesh.vertices.begin(),
                             [&](const Vec3& vertex) { return product(scale_, to_point(vertex)); });
    }
    target.drop_cache();
    target.trees.serial = ModelTrees::new_serial();
    const bool has_bounds = !needs_welding_ && uses_every_vertex();
    refit_tree(target.mesh, has_bounds ? ModelFrame(target.mesh, bounds_) : ModelFrame(target.mesh),
               tree);
    if (looseness(tree) > most_loosening * as_built) {
      tree = build_tree(target.mesh, tree.is_oriented(), effort_of(target.options));
      target.origin = std::make_shared<const ModelOrigin>(*target.origin);
    }
    target.trees.copies = Copies(target.mesh);
    target.trees.forest = forest_if_needed(target.mesh, target.trees.copies, tree);
  }

 private:
  bool uses_every_vertex() const {
    return model_.origin->uses_every_vertex.get([this] {
      std::vector<char> is_used(model_.mesh.vertices.size());
      for (const IndexTriangle& corners : model_.mesh.triangles) {
        for (const std::uint32_t corner : corners) is_used[corner] = 1;
      }
      return std::ranges::count(is_used, 0) == 0;
    });
  }

  /// A solid that has caps, or is closed only since some vertices coincide, must be sealed again.
  bool stays_closed() const {
    return !model_.options.solid || model_.origin->stays_closed.get([this] {
      return model_.seal.empty() && Closure(model_.mesh.published()).is_closed();
    });
  }

  /// Calls `visit(own, given)` with the two numbers of each corner's vertex.
  template <class Visit>
  void for_each_corner(const Visit& visit) const {
    for (std::size_t i = 0; i < model_.given_triangles(); ++i) {
      const IndexTriangle given = model_.origin->given_triangle(i);
      for (int k = 0; k < 3; ++k) visit(model_.mesh.triangles[i][k], given[k]);
    }
  }

  void weld_into(std::vector<Point>& welded) const {
    for_each_corner(
        [&](std::uint32_t own, std::uint32_t given) { welded[own] = to_point(vertices_[given]); });
  }

  /// Whether the vertices that the model merged have stayed together.
  bool keeps_welds() const {
    std::vector<Point> welded(model_.mesh.vertices.size());
    weld_into(welded);
    bool holds = true;
    for_each_corner([&](std::uint32_t own, std::uint32_t given) {
      holds &= welded[own] == to_point(vertices_[given]);
    });
    return holds;
  }

  const ModelData& model_;
  std::span<const Vec3> vertices_;
  Point scale_;
  Bounds bounds_;  // Once they are scaled.
  bool is_finite_;
  bool needs_welding_;  // They are numbered as the caller's were, and not as the model's own.
};

}  // namespace

ModelOrigin::ModelOrigin(const TriangleMesh& given) : vertex_count(given.vertices.size()) {
  if (!IndexedMesh::is_worth_welding(given)) return;
  for (std::size_t i = 0; i < given.triangles.size(); ++i) {
    if (given.triangles[i] == given_triangle(i)) continue;
    triangles = given.triangles;
    return;
  }
}

}  // namespace detail

Model Model::refitted(std::span<const Vec3> vertices) const {
  Model copy = *this;
  copy.refit(vertices);
  return copy;
}

void Model::refit(std::span<const Vec3> vertices) {
  const detail::KeptSubnormals kept;
  const detail::Deformation deformation(*data_, vertices);
  if (!deformation.can_refit()) {
    data_ = deformation.rebuilt();
    return;
  }
  // Copying the pointer is an atomic update of the count, which orders what follows after all that
  // earlier owners did on other threads.
  const bool is_shared =
      std::shared_ptr(data_).use_count() > 2 || std::shared_ptr(data_->geometry).use_count() > 2;
  const auto target = is_shared ? std::make_shared<detail::ModelData>(*data_)
                                : std::const_pointer_cast<detail::ModelData>(data_);
  deformation.apply(*target);
  data_ = target;
}

}  // namespace graze
