#include "query/distance/mesh_nearest.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "query/bundles/bundle_pairs.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "query/counters.hpp"
#include "query/distance/path_memory.hpp"
#include "tree/nearest/nearest_search.hpp"

namespace graze::detail {
namespace {

/// Keeps the best of the triangles that a search offers. A `Meter` measures them, and turns what
/// it finds into the planes of the search.
template <class Meter>
class BestTriangles final : public NearestSink {
 public:
  BestTriangles(const Meter& meter, const SearchState& state, const Request& request)
      : meter_(meter), state_(state), request_(request) {
    state_.set_limit(request.limits.cutoff);
  }

  template <class Search>
  Nearest run(const Search& search) {
    recall();
    if (!is_done()) walk(search);
    return finish();
  }

  /// Starts from the triangles that the cache holds.
  void recall() {
    const Hint* hint = request_.hint;
    if (hint != nullptr && hint->has_triangles && meter_.has(hint->triangles))
      take(hint->triangles[0], hint->triangles[1]);
  }

  template <class Search>
  auto walk(const Search& search) {
    return search(state_, *this, request_.counters != nullptr ? &counts_ : nullptr);
  }

  Nearest finish() const {
    if (request_.counters != nullptr) add_counts(*request_.counters, counts_, measured_);
    if (Hint* hint = request_.hint; hint != nullptr && best_.triangles[1] != no_index) {
      hint->triangles = best_.triangles;
      hint->has_triangles = true;
    } else if (hint != nullptr && request_.path == nullptr) {
      hint->has_triangles = false;
    }
    return best_;
  }

  bool is_done() const { return state_.is_stopped(); }
  const SearchState& state() const { return state_; }
  /// Nothing further than this is sought.
  double reach() const { return std::min(best_.separation.distance, request_.limits.cutoff); }

  /// For meshes that are known to meet.
  void seek_only_contact() {
    request_.limits.cutoff = 0;
    state_.set_limit(0);
  }

  void take(std::uint32_t a, std::uint32_t b) override {
    ++measured_;
    measure({a, b});
    if constexpr (requires { meter_.is_least(best_.separation); }) {
      if (is_done() || !is_time_for_a_scan()) return;
      measure(meter_.facing(best_.separation.point_a));
      if (meter_.is_least(best_.separation)) state_.stop();
    }
  }

  void expect(std::span<const std::array<std::uint32_t, 2>> pairs) const override {
    if constexpr (requires { meter_.prefetch(pairs[0]); }) {
      for (const auto& triangles : pairs) meter_.prefetch(triangles);
    }
  }

 private:
  void measure(const std::array<std::uint32_t, 2>& triangles) {
    const double cutoff = reach();
    const ConvexSeparation found = meter_.measure(triangles, {cutoff, 0});
    const bool is_best =
        found.distance <= cutoff &&
        std::tie(found.distance, triangles) < std::tie(best_.separation.distance, best_.triangles);
    if (is_best) {
      best_ = {found, triangles};
      if (found.distance == 0 || request_.any_will_do) return state_.stop();
      state_.set_best(found.distance - request_.limits.allowed_error);
    }
    meter_.set_planes(found, is_best, state_);
  }

  /// At doubling counts, once the measuring has cost more than a scan of both meshes does.
  bool is_time_for_a_scan() const {
    return measured_ >= 1024 && std::has_single_bit(measured_) &&
           16 * measured_ >= meter_.triangle_count() && best_.triangles[0] != no_index;
  }

  const Meter& meter_;
  SearchState state_;
  Request request_;
  Nearest best_;
  WalkCounts counts_;
  std::uint64_t measured_ = 0;
};

using TriangleIndices = std::array<std::uint32_t, 2>;

bool has_triangle(const PlacedModel& model, std::uint32_t index) {
  return index < model.data.mesh.triangles.size();
}

/// The least height of a model's searched tree above the plane through `point`.
double lowest_along(const Point& normal, const PlacedModel& model, const Point& point) {
  double lowest = 0;
  for (const Packet& packet : model.searched.packets) {
    for (const std::uint32_t triangle : packet.triangle) {
      for (const Point& corner : model.mesh().triangle(triangle))
        lowest = std::min(lowest, dot(normal, corner - point));
    }
  }
  return lowest;
}

/// The triangle of a model's searched tree whose centroid is nearest to `point`, which becomes that
/// centroid.
std::uint32_t move_to_nearest_centroid(const PlacedModel& model, Point& point) {
  const Point from = model.placement.to_local(point);
  std::pair nearest{infinity, no_index};
  const auto centroid = [&](std::uint32_t triangle) {
    const auto [a, b, c] = model.data.mesh.triangle(triangle);
    return (1.0 / 3) * (a + b + c);
  };
  for (const Packet& packet : model.searched.packets) {
    for (const std::uint32_t triangle : packet.triangle)
      nearest = std::min(nearest, {squared(centroid(triangle) - from), triangle});
  }
  point = model.placement.to_world(centroid(nearest.second));
  return nearest.second;
}

struct MeshMeter {
  bool has(const TriangleIndices& triangles) const {
    return has_triangle(a, triangles[0]) && has_triangle(b, triangles[1]);
  }

  ConvexSeparation measure(const TriangleIndices& triangles, const DistanceLimits& limits) const {
    return distance(Convex(a.mesh().triangle(triangles[0])), identity_placement,
                    Convex(b.mesh().triangle(triangles[1])), identity_placement, limits);
  }

  [[gnu::always_inline]] void prefetch(const TriangleIndices& triangles) const {
    for (int i = 0; i < 3; ++i) {
      __builtin_prefetch(&a.data.mesh.vertices[a.data.mesh.triangles[triangles[0]][i]]);
      __builtin_prefetch(&b.data.mesh.vertices[b.data.mesh.triangles[triangles[1]][i]]);
    }
  }

  void set_planes(const ConvexSeparation& found, bool is_best, SearchState& state) const {
    if (is_best) state.set_plane(found.normal, a.tree(), b.tree());
  }

  std::size_t triangle_count() const {
    return a.data.mesh.triangles.size() + b.data.mesh.triangles.size();
  }

  /// Of two parallel faces, a pair of triangles that lie over each other.
  TriangleIndices facing(Point on_a) const {
    const std::uint32_t of_b = move_to_nearest_centroid(b, on_a);
    return {move_to_nearest_centroid(a, on_a), of_b};
  }

  /// Whether the plane of this pair parts the whole trees by as much. Between parallel faces far
  /// apart, floats would leave every triangle of one tied with every triangle of the other.
  bool is_least(const ConvexSeparation& found) const {
    const double gap = lowest_along(found.normal, b, found.point_b) +
                       lowest_along(-1.0 * found.normal, a, found.point_a) + found.distance;
    const ModelFrame& frame_a = a.searched.frame;
    const ModelFrame& frame_b = b.searched.frame;
    const double rounding =
        world_rounding(frame_a, a.placement) + world_rounding(frame_b, b.placement);
    return gap > 2 * rounding &&
           gap >= found.distance - 1e-10 * std::min(frame_a.scale, frame_b.scale) - rounding / 4;
  }

  const PlacedModel& a;
  const PlacedModel& b;
};

struct ConvexMeter {
  bool has(const TriangleIndices& triangles) const {
    return triangles[0] == no_index && has_triangle(b, triangles[1]);
  }

  ConvexSeparation measure(const TriangleIndices& triangles, const DistanceLimits& limits) const {
    return distance(a.shape, a.placement, Convex(b.mesh().triangle(triangles[1])),
                    identity_placement, limits);
  }

  /// A shape may fill its box poorly, so even a triangle that is no better leaves a plane.
  void set_planes(const ConvexSeparation& found, bool is_best, SearchState& state) const {
    state.set_plane(is_best ? 0 : 1, found.normal, support(a.shape, a.placement, found.normal),
                    b.tree());
  }

  const PlacedConvex& a;
  const PlacedModel& b;
};

struct HalfSpaceMeter {
  bool has(const TriangleIndices& triangles) const {
    return triangles[0] == no_index && has_triangle(b, triangles[1]);
  }

  ConvexSeparation measure(const TriangleIndices& triangles,
                           const DistanceLimits& /*limits*/) const {
    return distance(Convex(b.mesh().triangle(triangles[1])), identity_placement, a).swapped();
  }

  void set_planes(const ConvexSeparation& /*found*/, bool /*is_best*/,
                  SearchState& /*state*/) const {}

  const PlacedHalfSpace& a;
  const PlacedModel& b;
};

// Each kind of shape has a search, which starts from `start` and is run by a call.

struct ModelSearch {
  std::size_t operator()(const SearchState& state, NearestSink& sink, WalkCounts* counts) const {
    return search_nearest(a.searched, b.searched, frames, state, sink, counts);
  }

  const PlacedModel& a;
  const PlacedModel& b;
  std::array<RelativeFrame, 2> frames =
      relative_frames(a.searched.frame, a.placement, b.searched.frame, b.placement);
  SearchState start = start_search(a.searched.frame, a.placement, b.searched.frame, b.placement);
};

struct ConvexSearch {
  void operator()(const SearchState& state, NearestSink& sink, WalkCounts* counts) const {
    search_nearest(&box, b.tree(), state, sink, counts);
  }

  const PlacedConvex& a;
  const PlacedModel& b;
  Bounds bounds = a.shape.core().bounds();
  RoundedBox box{ModelFrame(bounds), a.placement, a.shape.rounding};
  SearchState start =
      start_search(box.frame, a.placement, b.searched.frame, b.placement, box.rounding);
};

SearchState start_above(const PlacedHalfSpace& a, const PlacedModel& b) {
  const ModelFrame& frame = b.searched.frame;
  const double least = a.height(b.placement.to_world(frame.origin)) - 2 * frame.scale;
  const double rounding = world_rounding(frame, b.placement) + 0x1p-48 * norm1(a.anchor());
  SearchState start(std::max(least, 0.0), std::max(frame.scale, rounding), rounding);
  start.set_plane(0, a.normal(), a.anchor(), b.tree());
  return start;
}

struct HalfSpaceSearch {
  void operator()(const SearchState& state, NearestSink& sink, WalkCounts* counts) const {
    search_nearest(nullptr, b.tree(), state, sink, counts);
  }

  const PlacedHalfSpace& a;
  const PlacedModel& b;
  SearchState start = start_above(a, b);
};

/// The nearest of several searches, each of which gives the next a cut-off.
struct BestOfTrees {
  /// Returns whether no other search is needed.
  bool take(const Nearest& found) {
    if (std::tie(found.separation.distance, found.triangles) >=
        std::tie(best.separation.distance, best.triangles))
      return false;
    best = found;
    request.limits.cutoff = best.separation.distance;
    return best.separation.distance == 0 || request.any_will_do;
  }

  Request request;
  Nearest best{};
};

template <class Meter, class Search, class Placed>
Nearest nearest_in_tree(const Placed& a, const PlacedModel& b, const Request& request) {
  const Search search{a, b};
  return BestTriangles(Meter{a, b}, search.start, request).run(search);
}

template <class Meter, class Search, class Placed>
Nearest nearest_in_trees(const Placed& a, const PlacedModel& b, const Request& request) {
  if (b.data.trees.forest.empty()) return nearest_in_tree<Meter, Search>(a, b, request);
  BestOfTrees all{request};
  any_tree(b, [&](const PlacedModel& part) {
    return all.take(nearest_in_tree<Meter, Search>(a, part, all.request));
  });
  return all.best;
}

/// Keeps all the triangles that searches offer, and their copies.
template <class Search>
class AllTriangles final : public NearestSink {
 public:
  template <class Placed>
  AllTriangles(const Placed& a, const PlacedModel& b, double reach) : copies_(b.data.trees.copies) {
    for (const Tree& tree : b.data.trees.searched()) {
      const PlacedModel part{b.data, b.placement, tree};
      const Search search{a, part};
      SearchState state = search.start;
      state.set_limit(reach);
      search(state, *this, nullptr);
    }
  }

  void take(std::uint32_t /*a*/, std::uint32_t b) override {
    copies_.for_each_like(b, [&](std::uint32_t triangle) { triangles.push_back(triangle); });
  }

  std::vector<std::uint32_t> triangles;

 private:
  const Copies& copies_;
};

/// For two models of one tree each, which `path` has moved to.
Nearest nearest_on_path(const PlacedModel& a, const PlacedModel& b, const Request& request,
                        PathMemory& path) {
  const ModelFrame& frame_a = a.searched.frame;
  const ModelFrame& frame_b = b.searched.frame;
  const auto frames = [&] { return relative_frames(frame_a, a.placement, frame_b, b.placement); };
  const MeshMeter meter{a, b};
  BestTriangles best(meter, start_search(frame_a, a.placement, frame_b, b.placement), request);
  if (path.may_be_within(request.limits.cutoff)) best.recall();
  if (best.is_done()) return best.finish();

  if (SearchFront* front = path.front_for(best.reach() - request.limits.allowed_error)) {
    if (front->start(best.state(), path.odometer()))
      search_front(a.searched, b.searched, frames(), best.state(), best, *front);
    if (path.finish_front() || best.is_done()) return best.finish();
  }
  const ModelSearch search{a, b, frames(), best.state()};
  if (!request.any_will_do && !path.stays_apart() &&
      any_meeting_pair(a, b, nullptr, &search.frames))
    best.seek_only_contact();
  path.note_search_from_roots(best.walk(search));
  return best.finish();
}

}  // namespace

Nearest nearest_on_surface(const PlacedModel& a, const PlacedModel& b, const Request& request) {
  if (request.path != nullptr) return nearest_on_path(a, b, request, *request.path);
  // The overlap walk finds a crossing far sooner than a search for the nearest stumbles on one.
  // Which pair it stops at depends on the instruction set, so the search still picks the witness.
  Request narrowed = request;
  const ModelSearch search{a, b};
  if (!request.any_will_do && any_meeting_pair(a, b, request.counters, &search.frames))
    narrowed.limits.cutoff = 0;
  if (a.data.trees.forest.empty() && b.data.trees.forest.empty())
    return BestTriangles(MeshMeter{a, b}, search.start, narrowed).run(search);
  BestOfTrees all{narrowed};
  any_tree_pair(a, b, [&](const PlacedModel& part_a, const PlacedModel& part_b) {
    if (is_bundle(part_a) && is_bundle(part_b))
      return all.take(nearest_in_bundles(part_a, part_b, all.request));
    return all.take(nearest_in_tree<MeshMeter, ModelSearch>(part_a, part_b, all.request));
  });
  return all.best;
}

Nearest nearest_on_surface(const PlacedConvex& a, const PlacedModel& b, const Request& request) {
  return nearest_in_trees<ConvexMeter, ConvexSearch>(a, b, request);
}

Nearest nearest_on_surface(const PlacedHalfSpace& a, const PlacedModel& b, const Request& request) {
  return nearest_in_trees<HalfSpaceMeter, HalfSpaceSearch>(a, b, request);
}

std::vector<std::uint32_t> triangles_within(const PlacedConvex& a, const PlacedModel& b,
                                            double reach) {
  return std::move(AllTriangles<ConvexSearch>(a, b, reach).triangles);
}

std::vector<std::uint32_t> triangles_within(const PlacedHalfSpace& a, const PlacedModel& b,
                                            double reach) {
  return std::move(AllTriangles<HalfSpaceSearch>(a, b, reach).triangles);
}

}  // namespace graze::detail
