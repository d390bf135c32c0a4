// The queries on one shape or two, the clash check, and the study of trees.

#include "graze/assembly.hpp"
#include "graze/clash_file.hpp"
#include "graze/study.hpp"
#include "results.hpp"

namespace graze::python {

template <>
inline constexpr const char* native_name<QueryCache> = "a QueryCache";
template <>
inline constexpr const char* native_name<QueryCounters> = "a QueryCounters";
template <>
inline constexpr const char* native_name<BinaryModel> = "a BinaryModel";

inline auto names_of(Tag<Verdict> /*type*/) {
  return std::array{"duplicate", "contained", "penetrating", "touching", "too_close"};
}

GRAZE_RECORD(ClashOptions, "", tolerance, clearance, extra_rounding);
GRAZE_RECORD(Clash, "Clash", verdict, distance, point, a_is_inner, interference);
GRAZE_RECORD(ClashPart, "", shape, pose, group, mask);
GRAZE_RECORD(AssemblyOptions, "", tolerance, clearance);
GRAZE_RECORD(ClashReport::Pair, as_tuple, a, b, clash);
GRAZE_RECORD(ClashReport, as_tuple, pairs, surfaces, tolerance, bounds);
GRAZE_RECORD(ClashAllowance, "ClashAllowance", verdict, interference, gap);
GRAZE_RECORD(AcceptedClash, "AcceptedClash", a, b, allowance);
GRAZE_RECORD(TreeBox, "TreeBox", center, axes, half_size, level, triangles, is_leaf);

template <>
struct Convert<Many<Motion>> {
  static nb::object write(const Many<Motion>& motions) { return nb::cast(Native{motions}); }
};

template <>
struct Convert<std::vector<TrianglePair>> {
  static nb::object write(const std::vector<TrianglePair>& pairs) {
    return write_array(pairs.data(), {pairs.size(), 2}, "uint32");
  }
};

namespace {

using Poses = const Many<Pose>&;
using Points = const Many<Vec3>&;
using Motions = const Many<Motion>&;

constexpr std::size_t points_in_a_block = 512;

/// Runs a query at each pair of poses. One that has a cache or counters runs on this thread.
template <class Query>
auto at_poses(Poses a, Poses b, const void* cache, const void* counters, const Query& query) {
  const BatchSize size(a, b);
  if (cache == nullptr && counters == nullptr) return size.map(query);
  if (cache != nullptr && counters != nullptr) refuse({"cache"}, "cannot be given with counters");
  Many<decltype(query(0))> answers{{}, size.is_single()};
  Interrupts interrupts;
  for (std::size_t i = 0; i < size.count(); ++i) {
    interrupts.check();
    answers.items.push_back(query(i));
  }
  return answers;
}

void bind_pair_queries(const Binder& def) {
  def("intersects a pose_a b pose_b cache counters",
      [](ShapeRef a, Poses p, ShapeRef b, Poses q, QueryCache* cache, QueryCounters* counters) {
        return at_poses(p, q, cache, counters, [&](std::size_t i) {
          if (cache) return intersects(a, p[i], b, q[i], *cache);
          if (counters) return intersects(a, p[i], b, q[i], *counters);
          return intersects(a, p[i], b, q[i]);
        });
      });
  def("intersecting_triangles a pose_a b pose_b counters",
      [](const Model& a, Poses p, const Model& b, Poses q, QueryCounters* counters) {
        return at_poses(p, q, nullptr, counters, [&](std::size_t i) {
          if (counters) return intersecting_triangles(a, p[i], b, q[i], *counters);
          return intersecting_triangles(a, p[i], b, q[i]);
        });
      });
  def("distance a pose_a b pose_b cutoff allowed_error cache counters",
      [](ShapeRef a, Poses p, ShapeRef b, Poses q, double cutoff, double allowed_error,
         QueryCache* cache, QueryCounters* counters) {
        const DistanceOptions options{cutoff, allowed_error};
        return at_poses(p, q, cache, counters, [&](std::size_t i) {
          if (cache) return distance(a, p[i], b, q[i], *cache, options);
          if (counters) return distance(a, p[i], b, q[i], *counters, options);
          return distance(a, p[i], b, q[i], options);
        });
      });
  def("within_distance a pose_a b pose_b limit cache",
      [](ShapeRef a, Poses p, ShapeRef b, Poses q, double limit, QueryCache* cache) {
        return at_poses(p, q, cache, nullptr, [&](std::size_t i) {
          if (cache) return within_distance(a, p[i], b, q[i], limit, *cache);
          return within_distance(a, p[i], b, q[i], limit);
        });
      });
  def("signed_distance a pose_a b pose_b starts cache",
      [](ShapeRef a, Poses p, ShapeRef b, Poses q, std::optional<std::uint32_t> starts,
         QueryCache* cache) {
        const DepthOptions options{starts.value_or(DepthOptions().starts)};
        return at_poses(p, q, cache, nullptr, [&](std::size_t i) {
          if (cache) return signed_distance(a, p[i], b, q[i], *cache, options);
          return signed_distance(a, p[i], b, q[i], options);
        });
      });
  def("contacts a pose_a b pose_b margin", [](ShapeRef a, Poses p, ShapeRef b, Poses q,
                                              double margin) {
    return BatchSize(p, q).map([&](std::size_t i) { return contacts(a, p[i], b, q[i], {margin}); });
  });
  def("self_intersections model", self_intersections);
  def("count_self_intersections model cap", count_self_intersections);
  def("query_cache", [] { return QueryCache(); });
  def("query_counters", [] { return QueryCounters(); });
  def("query_counts self", [](const QueryCounters& counters) {
    return std::tuple(counters.box_tests, counters.triangle_tests, counters.exact_tests);
  });
}

template <auto Batch>
auto at_points(ShapeRef shape, const Pose& pose, Points points) {
  return in_blocks(points.items.size(), points.is_single, points_in_a_block,
                   [&](std::size_t begin, std::size_t count) {
                     return Batch(shape, pose, std::span(points.items).subspan(begin, count));
                   });
}

void bind_probes(const Binder& def) {
  using SignedBatch = std::vector<PointDistance> (*)(ShapeRef, const Pose&, std::span<const Vec3>);
  def("closest_point shape pose point", at_points<closest_point_batch>);
  def("contains shape pose point", at_points<contains_batch>);
  def("point_distance shape pose point",
      at_points<static_cast<SignedBatch>(signed_distance_batch)>);
  def("cast_ray shape pose origin direction max_distance",
      [](ShapeRef shape, const Pose& pose, Points origins, Points directions,
         const Many<double>& lengths) {
        const Rays rays(origins, directions, lengths);
        return in_blocks(rays.items.size(), rays.size.is_single(), points_in_a_block,
                         [&](std::size_t begin, std::size_t count) {
                           return cast_ray_batch(shape, pose,
                                                 std::span(rays.items).subspan(begin, count));
                         });
      });
}

template <class Make>
Many<Motion> make_motions(const BatchSize& size, const Make& make) {
  Many<Motion> motions{{}, size.is_single(), "a motion"};
  for (std::size_t i = 0; i < size.count(); ++i) motions.items.push_back(make(i));
  return motions;
}

void bind_motions(const Binder& def) {
  def("motion_at_rest start", [](Poses start) {
    return make_motions(BatchSize(start), [&](std::size_t i) { return Motion(start[i]); });
  });
  def("motion_between start end pivot", [](Poses start, Poses end, const Vec3& pivot) {
    return make_motions(BatchSize(start, end),
                        [&](std::size_t i) { return Motion(start[i], end[i], pivot); });
  });
  def("motion_from_velocities start linear angular pivot",
      [](Poses start, Points linear, Points angular, const Vec3& pivot) {
        return make_motions(BatchSize(start, linear, angular), [&](std::size_t i) {
          return Motion::from_velocities(start[i], linear[i], angular[i], pivot);
        });
      });
  def("motion_at self time", [](Motions motions, const Many<double>& times) {
    return BatchSize(motions, times).map([&](std::size_t i) {
      return StoredPose(motions[i].at(times[i]));
    });
  });
  def("motion_velocities self", [](Motions motions) {
    const BatchSize size(motions);
    return std::pair(size.map([&](std::size_t i) { return motions[i].linear_velocity(); }),
                     size.map([&](std::size_t i) { return motions[i].angular_velocity(); }));
  });
  def("time_of_impact a motion_a b motion_b **",
      [](ShapeRef a, Motions p, ShapeRef b, Motions q, const ImpactOptions& options) {
        return BatchSize(p, q).map(
            [&](std::size_t i) { return time_of_impact(a, p[i], b, q[i], options); });
      });
  def("stays_clear a motion_a b motion_b clearance",
      [](ShapeRef a, Motions p, ShapeRef b, Motions q, double clearance) {
        return BatchSize(p, q).map(
            [&](std::size_t i) { return stays_clear(a, p[i], b, q[i], clearance); });
      });
}

void bind_clashes(const Binder& def) {
  def("check_clash a pose_a b pose_b **",
      [](ShapeRef a, Poses p, ShapeRef b, Poses q, const ClashOptions& options) {
        return BatchSize(p, q).map(
            [&](std::size_t i) { return check_clash(a, p[i], b, q[i], options); });
      });
  def("check_assembly parts ** keeps_going",
      [](std::span<const ClashPart> parts, AssemblyOptions options,
         const std::function<bool()>& keeps_going) {
        options.on_pair = [&] {
          if (!keeps_going()) throw Error(ErrorCode::invalid_argument, "the check was interrupted");
        };
        return check_assembly(parts, options);
      });
  def("allowance_covers self clash tolerance", &ClashAllowance::covers);
  def("load_accepted_clashes path", load_accepted_clashes);
}

void bind_study(const Binder& def) {
  def("binary_model mesh is_oriented", [](TriangleMesh mesh, bool is_oriented) {
    return BinaryModel(std::move(mesh), is_oriented ? BoxType::obb : BoxType::aabb);
  });
  def("binary_model_bytes self", &BinaryModel::bytes);
  def("binary_intersecting_triangles a pose_a b pose_b counters",
      [](const BinaryModel& a, Poses p, const BinaryModel& b, Poses q, QueryCounters& counters) {
        return at_poses(p, q, nullptr, &counters, [&](std::size_t i) {
          return intersecting_triangles(a, p[i], b, q[i], counters);
        });
      });
  def("tree_boxes model", [](const Model& model) { return tree_boxes(model); });
  def("binary_tree_boxes model", [](const BinaryModel& model) { return tree_boxes(model); });
}

}  // namespace

void bind_queries(nb::module_& module) {
  for (const auto bind : {bind_pair_queries, bind_probes, bind_motions, bind_clashes, bind_study})
    bind(Binder(module, ""));
}

}  // namespace graze::python
