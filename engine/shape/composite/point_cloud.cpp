// The points stay in the caller's order, as floats if that loses nothing. Their indices are sorted
// along a Morton curve, whose bits divide them into a tree.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <span>
#include <vector>

#include "shape/composite/composite.hpp"
#include "shape/composite/sample_checks.hpp"
#include "shape/tessellation.hpp"

namespace graze {
namespace detail {
namespace {

/// A place on the curve in the upper half, and a point's index in the lower.
using CurveItem = std::uint64_t;

constexpr int curve_bits = 10;  // For each axis.

/// Puts two zeros before each of the lowest ten bits.
std::uint32_t spread_by_three(std::uint32_t bits) {
  bits = (bits | bits << 16) & 0x030000ff;
  bits = (bits | bits << 8) & 0x0300f00f;
  bits = (bits | bits << 4) & 0x030c30c3;
  return (bits | bits << 2) & 0x09249249;
}

void sort_along_curve(std::span<CurveItem> items) {
  constexpr std::size_t buckets = 1 << curve_bits;
  if (items.size() < buckets / 4) return std::sort(items.begin(), items.end());
  const auto digit = [](CurveItem item, int pass) {
    return item >> (32 + pass * curve_bits) & (buckets - 1);
  };
  std::vector<std::array<std::uint32_t, buckets>> starts(3);
  for (const CurveItem item : items) {
    for (int pass = 0; pass < 3; ++pass) ++starts[pass][digit(item, pass)];
  }
  std::vector<CurveItem> copy(items.begin(), items.end());
  std::span<CurveItem> from = copy, to = items;
  for (int pass = 0; pass < 3; ++pass, std::swap(from, to)) {
    std::exclusive_scan(starts[pass].begin(), starts[pass].end(), starts[pass].begin(), 0U);
    for (const CurveItem item : from) to[starts[pass][digit(item, pass)]++] = item;
  }
}

}  // namespace

class PointCloudData final : public Composite {
 public:
  PointCloudData(std::span<const Vec3> given, double radius) : ball_(checked_ball(radius)) {
    check_sample_count(given.size(), "points in a cloud");
    std::vector<CurveItem> items;
    const Bounds centers = store_points(given, items);
    check_longest_side(max_norm(centers.size()) + 2 * radius, "a point cloud");
    Summary& whole = own_summary();
    whole.part_count = static_cast<std::uint32_t>(given.size());
    whole.bounds = centers.grown(radius);
    whole.rounding = ball_.rounding;
    whole.is_sampled = whole.holds_sampled = true;

    origin_ = point(static_cast<std::uint32_t>(items[items.size() / 2]));
    scale_ = power_of_two_above(std::max(max_norm(centers.size()), min_size));
    order_.resize(items.size());
    nodes_.resize(1);
    sort_within(centers, items);
    build_node(0, items, 0);
    nodes_.shrink_to_fit();
    leaf_boxes_.shrink_to_fit();
  }

  static const PointCloudData& of(const PointCloud& cloud) { return *cloud.data_; }

  std::size_t point_count() const { return order_.size(); }
  Point point(std::uint32_t index) const {
    if (floats_.empty()) return doubles_[index];
    return {floats_[index][0], floats_[index][1], floats_[index][2]};
  }

  std::size_t bytes() const {
    return sizeof *this + floats_.capacity() * sizeof(Float3) +
           doubles_.capacity() * sizeof(Point) + order_.capacity() * sizeof(std::uint32_t) +
           nodes_.capacity() * sizeof(Node) + leaf_boxes_.capacity() * sizeof(StoredBox);
  }

  Operand part_above(double /*floor*/, std::uint32_t index,
                     const Placement& placement) const override {
    return {ball_, {placement.rotation, placement.to_world(point(index)), placement.skew}};
  }

  /// A branch is a node, or with a `detail`, that many points from an `index` of `order_`.
  void open(const Branch& branch, double /*floor*/, BranchBoxes& boxes) const override {
    if (branch.detail != 0) return add_points(branch.index, branch.detail, boxes);
    const Node& node = nodes_[branch.index];
    if (node.point_count <= leaf_size) return add_points(node.first_point, node.point_count, boxes);
    const auto add = [&](const StoredBox& box, const Branch& child) {
      boxes.add_branch(restored(box.low), restored(box.high), child);
    };
    for (std::uint32_t i = 0; i < node.child_count; ++i) {
      const std::uint32_t child = node.first_child + i, passed = i * leaf_size;
      if (node.point_count > most_under_twig) {
        add(nodes_[child].box, {nullptr, child, 0});
      } else {
        add(leaf_boxes_[child],
            {nullptr, node.first_point + passed, std::min(leaf_size, node.point_count - passed)});
      }
    }
  }

  VolumeMoments moments() const override {
    const double radius = ball_.rounding, share = 1.0 / static_cast<double>(point_count());
    Point mean{};
    for (const std::uint32_t index : order_) mean = mean + share * (point(index) - origin_);
    VolumeMoments sum{4 * std::numbers::pi / 3 * radius * radius * radius / share, origin_ + mean,
                      scaled(radius * radius / 5, identity_placement.rotation), 4 * radius / 3};
    for (const std::uint32_t index : order_)
      sum.spread = plus_square(sum.spread, share, point(index) - sum.center);
    return sum;
  }

  TriangleMesh surface(int segments) const override {
    constexpr std::size_t most_triangles = std::size_t{1} << 25;
    const TriangleMesh ball = ball_.rounding > 0 ? tessellated(ball_, segments)
                                                 : TriangleMesh{{Vec3::Zero()}, {{0, 0, 0}}};
    if (ball.triangles.size() * point_count() > most_triangles) {
      throw Error(ErrorCode::limit_exceeded, "the balls of the point cloud would take more than " +
                                                 std::to_string(most_triangles) +
                                                 " triangles; ask for fewer segments");
    }
    TriangleMesh whole;
    for (std::uint32_t i = 0; i < part_count(); ++i) {
      if (!std::isnan(point(i).x))
        append_placed(whole, ball, shifted(identity_placement, point(i)));
    }
    return whole;
  }

 private:
  static constexpr std::uint32_t leaf_size = BranchBoxes::capacity;
  /// A node with no more points than this has leaves for children.
  static constexpr std::uint32_t most_under_twig = leaf_size * leaf_size;

  /// Relative to `origin_`, in units of `scale_`, and rounded outwards.
  struct StoredBox {
    Float3 low, high;
  };
  struct Node {
    StoredBox box;
    std::uint32_t first_point, point_count;  // In `order_`.
    std::uint32_t first_child, child_count;
  };

  static Convex checked_ball(double radius) {
    if (radius != 0) checked_spacing(radius, "a point cloud's radius");
    return Convex(Sphere(radius));
  }

  /// Lists the finite points in `items`, and returns their bounds.
  Bounds store_points(std::span<const Vec3> given, std::vector<CurveItem>& items) {
    Bounds bounds;
    bool floats_suffice = true;
    items.reserve(given.size());
    for (std::size_t i = 0; i < given.size(); ++i) {
      const Point p = to_point(given[i]);
      if (!(norm1(p) <= max_coordinate)) {
        if (!given[i].allFinite()) continue;
        if (max_norm(p) > max_coordinate) {
          throw Error(ErrorCode::invalid_shape,
                      "point " + std::to_string(i) + " of a cloud has a coordinate beyond 1e60");
        }
      }
      items.push_back(i);
      bounds.include(p);
      floats_suffice = floats_suffice && is_float(p.x) && is_float(p.y) && is_float(p.z);
    }
    if (items.empty()) throw Error(ErrorCode::invalid_shape, "a point cloud has no finite point");

    constexpr float missing = std::numeric_limits<float>::quiet_NaN();
    if (floats_suffice) {
      floats_.assign(given.size(), {missing, missing, missing});
      for (const CurveItem i : items) {
        for (int axis = 0; axis < 3; ++axis) floats_[i][axis] = static_cast<float>(given[i][axis]);
      }
    } else {
      doubles_.assign(given.size(), {missing, missing, missing});
      for (const CurveItem i : items) doubles_[i] = to_point(given[i]);
    }
    return bounds;
  }

  /// A subnormal float would read as 0 in a program that flushes them.
  static bool is_float(double value) {
    constexpr std::uint64_t bits_beyond_float = (std::uint64_t{1} << 29) - 1;
    return (std::bit_cast<std::uint64_t>(value) & bits_beyond_float) == 0 &&
           std::abs(value) <= std::numeric_limits<float>::max() &&
           (std::abs(value) >= std::numeric_limits<float>::min() || value == 0);
  }

  Bounds bounds_of_items(std::span<const CurveItem> items) const {
    Bounds bounds;
    for (const CurveItem item : items) bounds.include(point(static_cast<std::uint32_t>(item)));
    return bounds;
  }

  /// Along a curve through `bounds`. Points that coincide are spread evenly over it.
  void sort_within(const Bounds& bounds, std::span<CurveItem> items) const {
    const double side = max_norm(bounds.size());
    const double per_length = side > 0x1p-900 ? ((1 << curve_bits) - 0.5) / side : 0;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const auto index = static_cast<std::uint32_t>(items[i]);
      const Point cell = per_length * (point(index) - bounds.min);
      const CurveItem place = per_length == 0
                                  ? i
                                  : spread_by_three(static_cast<std::uint32_t>(cell.x)) |
                                        spread_by_three(static_cast<std::uint32_t>(cell.y)) << 1 |
                                        spread_by_three(static_cast<std::uint32_t>(cell.z)) << 2;
      items[i] = place << 32 | index;
    }
    sort_along_curve(items);
  }

  /// Halves the longest run again and again, each time at its highest bit that differs. Returns
  /// where the runs start, and the end of the last.
  static std::vector<std::uint32_t> cuts_of(std::span<const CurveItem> items) {
    std::vector<std::uint32_t> cuts{0, static_cast<std::uint32_t>(items.size())};
    cuts.reserve(BranchBoxes::capacity + 1);
    while (cuts.size() <= BranchBoxes::capacity) {
      std::span<const CurveItem> longest;
      for (std::size_t i = 1; i < cuts.size(); ++i) {
        const auto run = items.subspan(cuts[i - 1], cuts[i] - cuts[i - 1]);
        if (run.size() > longest.size() && (run.front() ^ run.back()) >> 32 != 0) longest = run;
      }
      if (longest.size() <= most_under_twig) break;
      const CurveItem bit = std::bit_floor(longest.front() ^ longest.back());
      const auto upper = std::ranges::partition_point(
          longest, [bit](CurveItem item) { return (item & bit) == 0; });
      const auto cut = static_cast<std::uint32_t>(&*upper - items.data());
      cuts.insert(std::ranges::upper_bound(cuts, cut), cut);
    }
    return cuts;
  }

  /// Returns the bounds of the items, which become `order_` from `first_point` on.
  Bounds build_node(std::size_t index, std::span<CurveItem> items, std::uint32_t first_point) {
    Node node{{}, first_point, static_cast<std::uint32_t>(items.size()), 0, 0};
    Bounds bounds;
    if (items.size() <= most_under_twig) {
      node.first_child = static_cast<std::uint32_t>(leaf_boxes_.size());
      for (std::size_t i = 0; i < items.size(); i += leaf_size, ++node.child_count) {
        const Bounds leaf =
            bounds_of_items(items.subspan(i, std::min<std::size_t>(leaf_size, items.size() - i)));
        if (items.size() > leaf_size) leaf_boxes_.push_back(stored(leaf));
        bounds.merge(leaf);
      }
      for (const CurveItem item : items) order_[first_point++] = static_cast<std::uint32_t>(item);
    } else {
      // A cluster that is too small for the curve gets one of its own.
      if ((items.front() ^ items.back()) >> 32 == 0) sort_within(bounds_of_items(items), items);
      const std::vector<std::uint32_t> cuts = cuts_of(items);
      node.first_child = static_cast<std::uint32_t>(nodes_.size());
      node.child_count = static_cast<std::uint32_t>(cuts.size() - 1);
      nodes_.resize(nodes_.size() + node.child_count);
      for (std::size_t i = 0; i < node.child_count; ++i) {
        bounds.merge(build_node(node.first_child + i, items.subspan(cuts[i], cuts[i + 1] - cuts[i]),
                                first_point + cuts[i]));
      }
    }
    node.box = stored(bounds);
    nodes_[index] = node;
    return bounds;
  }

  StoredBox stored(const Bounds& bounds) const {
    const auto margin = [](double value) { return 0x1p-23 * std::abs(value) + 0x1p-120; };
    const Point low = (bounds.min - origin_) / scale_, high = (bounds.max - origin_) / scale_;
    StoredBox box;
    for (int i = 0; i < 3; ++i) {
      box.low[i] = static_cast<float>(low[i] - margin(low[i]));
      box.high[i] = static_cast<float>(high[i] + margin(high[i]));
    }
    return box;
  }

  Point restored(const Float3& corner) const {
    return origin_ + scale_ * Point{corner[0], corner[1], corner[2]};
  }

  void add_points(std::uint32_t first, std::uint32_t count, BranchBoxes& boxes) const {
    for (const std::uint32_t index : std::span(order_).subspan(first, count)) {
      const Point center = point(index);
      boxes.add_part(center, center, index);
    }
  }

  Convex ball_;
  std::vector<Float3> floats_;  // One of these two is empty.
  std::vector<Point> doubles_;
  std::vector<std::uint32_t> order_;
  std::vector<Node> nodes_;
  std::vector<StoredBox> leaf_boxes_;
  Point origin_;
  double scale_;
};

const Composite& composite_of(const PointCloud& cloud) { return PointCloudData::of(cloud); }

}  // namespace detail

PointCloud::PointCloud(std::span<const Vec3> points, double radius) {
  const detail::KeptSubnormals kept;
  data_ = std::make_shared<const detail::PointCloudData>(points, radius);
}

double PointCloud::radius() const { return data_->summary().rounding; }

std::size_t PointCloud::point_count() const { return data_->point_count(); }

std::size_t PointCloud::skipped_count() const { return data_->part_count() - point_count(); }

Vec3 PointCloud::point(std::size_t index) const {
  return detail::to_vec3(
      data_->point(detail::checked_sample_index(index, data_->part_count(), "point")));
}

std::vector<Vec3> PointCloud::points() const {
  std::vector<Vec3> copy(data_->part_count());
  for (std::uint32_t i = 0; i < copy.size(); ++i) copy[i] = detail::to_vec3(data_->point(i));
  return copy;
}

std::size_t PointCloud::bytes() const { return sizeof *this + data_->bytes(); }

}  // namespace graze
