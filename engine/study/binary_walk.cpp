// RAPID's walk, one pair of boxes at a time. It uses no vector code.

#define GRAZE_SINGLE_FLOATS

#include "study/binary_tree.hpp"
#include "tree/lanes/separating_axes.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

using Vector = Vector3<float>;

template <class Numbers>
Vector to_vector(const Numbers& v) {
  return {{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])}};
}

template <class Rows>
Matrix3<float> to_matrix(const Rows& m) {
  return {{to_vector(m[0]), to_vector(m[1]), to_vector(m[2])}};
}

template <bool oriented>
class BinaryWalk {
 public:
  BinaryWalk(const BinaryTree& a, const BinaryTree& b, const RelativeFrame& b_in_a, HitSink& sink,
             WalkCounts& counts)
      : a_(a),
        b_(b),
        frame_(b_in_a),
        rotation_(to_matrix(b_in_a.rotation)),
        translation_(to_vector(b_in_a.translation)),
        scale_(static_cast<float>(b_in_a.scale)),
        sink_(sink),
        counts_(counts) {}

  void visit(std::uint32_t i, std::uint32_t j) {
    const BinaryNode& a = a_.nodes[i];
    const BinaryNode& b = b_.nodes[j];
    const Vector half_a = to_vector(a.half);
    const Vector half_b = scale_ * to_vector(b.half);
    Vector offset =
        scale_ * apply(rotation_, to_vector(b.center)) + translation_ - to_vector(a.center);
    Matrix3<float> rotation = rotation_;
    if constexpr (oriented) {
      const Matrix3<float> axes_a = to_matrix(a_.axes[i]);
      Matrix3<float> axes_b = to_matrix(b_.axes[j]);
      for (int k = 0; k < 3; ++k) axes_b[k] = apply(rotation_, axes_b[k]);
      for (int k = 0; k < 3; ++k) rotation[k] = apply(axes_b, axes_a[k]);
      offset = apply(axes_a, offset);
    }
    ++counts_.box_tests;
    const float slack = frame_.box_slack + frame_.size_slack * (sum(half_a) + sum(half_b));
    if (boxes_apart(BoxPair<float>(half_a, half_b, rotation, offset), slack)) return;

    if (a.is_leaf && b.is_leaf) {
      ++counts_.triangle_tests;
      const std::uint32_t triangles[2] = {a.index, b.index};
      sink_.take({&triangles[0], &triangles[1], 0, 0, 1});
    } else if (b.is_leaf || (!a.is_leaf && sum(half_a) >= sum(half_b))) {
      visit(i + 1, j);
      visit(a.index, j);
    } else {
      visit(i, j + 1);
      visit(i, b.index);
    }
  }

 private:
  const BinaryTree& a_;
  const BinaryTree& b_;
  const RelativeFrame& frame_;
  Matrix3<float> rotation_;
  Vector translation_;
  float scale_;
  HitSink& sink_;
  WalkCounts& counts_;
};

}  // namespace
}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace graze::detail {

void walk_binary_overlaps(const BinaryTree& a, const BinaryTree& b, const RelativeFrame& b_in_a,
                          HitSink& sink, WalkCounts& counts) {
  if (a.axes.empty()) {
    HWY_NAMESPACE::BinaryWalk<false>(a, b, b_in_a, sink, counts).visit(0, 0);
  } else {
    HWY_NAMESPACE::BinaryWalk<true>(a, b, b_in_a, sink, counts).visit(0, 0);
  }
}

}  // namespace graze::detail
