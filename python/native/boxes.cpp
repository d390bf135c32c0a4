// The box toolkit, once for the plane and once for space.

#include "graze/aabb_tree.hpp"
#include "graze/ball.hpp"
#include "graze/obb.hpp"
#include "results.hpp"

namespace graze::python {

/// A tree whose leaves the package knows by numbers.
template <int Dim>
struct NumberedTree {
  AabbTree<Dim> tree;
  std::map<std::size_t, typename AabbTree<Dim>::Handle> leaves{};
  std::size_t next = 0;

  auto leaf(std::size_t number) const {
    const auto found = leaves.find(number);
    if (found == leaves.end()) refuse({"handle"}, "names no leaf of this tree");
    return found->second;
  }
};

template <int Dim>
inline constexpr const char* native_name<NumberedTree<Dim>> = "an AabbTree of the same dimension";
template <int Dim>
inline constexpr const char* native_name<Obb<Dim>> = "an Obb of the same dimension";
template <int Dim>
inline constexpr const char* native_name<Ball<Dim>> = "a Ball of the same dimension";

template <int Dim>
struct Convert<Many<Aabb<Dim>>> {
  static Many<Aabb<Dim>> read(nb::handle value, const Name& name) {
    const Numbers numbers(value, name);
    const std::size_t count = numbers.count({2, Dim}, Numbers::Count::either);
    numbers.refuse_nan();
    Many<Aabb<Dim>> boxes{{}, numbers.is_single({2, Dim}), name.field};
    for (std::size_t i = 0; i < count; ++i)
      boxes.items.push_back(Convert<Aabb<Dim>>::from_corners(&numbers.values()[2 * i * Dim]));
    return boxes;
  }
};

GRAZE_RECORD(Aabb2::Hit, "BoxHit", time, normal);
GRAZE_RECORD(Aabb3::Hit, "BoxHit", time, normal);

namespace {

template <int Dim, auto Measure>
auto for_box_pairs(const Many<Aabb<Dim>>& a, const Many<Aabb<Dim>>& b) {
  return BatchSize(a, b).map([&](std::size_t i) { return std::invoke(Measure, a[i], b[i]); });
}

template <int Dim>
using Homogeneous = Eigen::Matrix<double, Dim + 1, Dim + 1>;

template <int Dim>
void bind_aabb(const Binder& def) {
  using A = Aabb<Dim>;
  using V = Vec<Dim>;
  def("new min max", [](const V& min, const V& max) { return A(min, max); });
  def("from_center center size", &A::from_center);
  def("from_points points", &A::template from_points<std::vector<V>>);
  def("is_bounded self", &A::is_bounded);
  def("center self", &A::center);
  def("size self", &A::size);
  def("volume self", &A::volume);
  def("perimeter self", &A::perimeter);
  def("corners self", &A::corners);
  def("contains_point self point",
      [](const A& box, const V& point) { return box.contains(point); });
  def("contains_box self other", [](const A& box, const A& other) { return box.contains(other); });
  def("distance_to self point", &A::distance_to);
  def("overlaps self other", for_box_pairs<Dim, &A::overlaps>);
  def("overlaps_strictly self other", for_box_pairs<Dim, &A::overlaps_strictly>);
  def("overlap_volume self other", for_box_pairs<Dim, &A::overlap_volume>);
  def("merged self other", &A::merged);
  def("intersection self other", &A::intersection);
  def("translated self offset", &A::translated);
  def("transformed self pose", [](const A& box, const Homogeneous<Dim>& pose) {
    return box.transformed(Eigen::Transform<double, Dim, Eigen::Affine>(pose));
  });
  def("inflated self margin body", [](const A& box, double margin, const std::optional<A>& body) {
    return body ? box.inflated(*body, margin) : box.inflated(margin);
  });
  def("depths self other", &A::depths);
  def("escape_from self obstacle", &A::escape_from);
  def("swept self move", &A::swept);
  def("first_contact self move obstacle", &A::first_contact);
  def("segment_contact self start end", &A::segment_contact);
  def("iou a b", for_box_pairs<Dim, iou<Dim>>);
  def("giou a b", for_box_pairs<Dim, giou<Dim>>);
  def("diou a b", for_box_pairs<Dim, diou<Dim>>);
  def("non_maximum_suppression boxes scores max_iou",
      [](const Many<A>& boxes, const std::vector<double>& scores, double max_iou) {
        return non_maximum_suppression(boxes.items, scores, max_iou);
      });
}

template <int Dim>
void bind_obb_and_ball(const Binder& def) {
  using A = Aabb<Dim>;
  using B = Ball<Dim>;
  using O = Obb<Dim>;
  using V = Vec<Dim>;
  def("obb center size axes", [](const V& center, const V& size, const typename O::Axes& axes) {
    return O(center, size, axes);
  });
  def("obb_from_aabb box", [](const A& box) { return O(box); });
  def("obb_from_points points", &O::template from_points<std::vector<V>>);
  def("obb_values self", [](const O& box) {
    const auto corners = box.corners();
    return std::tuple(box.center(), box.size(), box.axes(),
                      std::vector(corners.begin(), corners.end()), box.bounds());
  });
  def("obb_transformed self pose", [](const O& box, const Homogeneous<Dim>& pose) {
    return box.transformed(Eigen::Transform<double, Dim, Eigen::Isometry>(pose));
  });
  def("obb_contains self point", &O::contains);
  def("obb_distance_to self point", &O::distance_to);
  def("obb_overlaps_obb self other", [](const O& a, const O& b) { return a.overlaps(b); });
  def("obb_overlaps_aabb self other", [](const O& a, const A& b) { return a.overlaps(b); });

  def("ball center radius", [](const V& center, double radius) { return B(center, radius); });
  def("ball_bounds self", &B::bounds);
  def("ball_contains self point", &B::contains);
  def("ball_distance_to self point", &B::distance_to);
  def("ball_overlaps_ball self other", [](const B& a, const B& b) { return a.overlaps(b); });
  def("ball_overlaps_obb self other", [](const B& a, const O& b) { return a.overlaps(b); });
  def("ball_overlaps_aabb self other", [](const B& a, const A& b) { return a.overlaps(b); });
}

template <int Dim>
void bind_tree(const Binder& def) {
  using A = Aabb<Dim>;
  using T = NumberedTree<Dim>;
  def("new by_volume", [](bool by_volume) {
    return T{AabbTree<Dim>(by_volume ? InsertionCost::volume : InsertionCost::side_sum)};
  });
  def("copy self", [](const T& self) { return self; });
  def("add self boxes", [](T& self, const Many<A>& boxes) {
    std::vector<typename AabbTree<Dim>::Entry> entries;
    entries.reserve(boxes.items.size());
    for (const A& box : boxes.items) entries.emplace_back(box, self.next + entries.size());
    const auto added = boxes.is_single ? std::vector{self.tree.add(boxes[0], self.next)}
                                       : self.tree.add_all(std::move(entries));
    for (const auto handle : added) self.leaves.emplace(self.next++, handle);
    return std::pair(self.next - added.size(), self.next);
  });
  def("move self handles boxes",
      [](T& self, const std::vector<std::size_t>& numbers, const Many<A>& boxes) {
        std::vector<typename AabbTree<Dim>::Handle> handles(numbers.size());
        for (std::size_t i = 0; i < numbers.size(); ++i) handles[i] = self.leaf(numbers[i]);
        self.tree.move_all(handles, boxes.items);
      });
  def("remove self handle", [](T& self, std::size_t number) {
    self.tree.remove(self.leaf(number));
    self.leaves.erase(number);
  });
  def("rebuild self", [](T& self) { self.tree.rebuild(); });
  def("depth self", [](const T& self) { return self.tree.depth(); });
  def("box self handle", [](const T& self, std::size_t n) { return self.tree.box(self.leaf(n)); });
  def("overlaps self box", [](const T& self, const Many<A>& boxes) {
    return BatchSize(boxes).map([&](std::size_t i) { return self.tree.overlaps(boxes[i]); });
  });
  def("overlapping self box",
      [](const T& self, const A& box) { return self.tree.overlapping(box); });
  def("overlapping_pairs self other", [](const T& self, const T* other) {
    if (other == nullptr) return self.tree.overlapping_pairs();
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    self.tree.for_each_pair(other->tree,
                            [&](std::size_t a, std::size_t b) { pairs.emplace_back(a, b); });
    return pairs;
  });
}

template <int Dim>
void bind_dimension(nb::module_& parent, const char* name) {
  nb::module_ module = parent.def_submodule(name);
  bind_aabb<Dim>(Binder(module, "aabb_"));
  bind_obb_and_ball<Dim>(Binder(module, ""));
  bind_tree<Dim>(Binder(module, "tree_"));
}

}  // namespace

void bind_boxes(nb::module_& module) {
  bind_dimension<2>(module, "plane");
  bind_dimension<3>(module, "space");
  Binder(module, "")("fit_obb mesh", fit_obb);
}

}  // namespace graze::python
