#include "graze/distance.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <string>
#include <utility>

#include "convex/primitives.hpp"
#include "graze/error.hpp"
#include "query/composite/parts_against.hpp"
#include "query/distance/path_memory.hpp"
#include "query/separation.hpp"
#include "query/solid.hpp"

namespace graze {
namespace detail {
namespace {

/// The distance of any two shapes, or 0.
struct Measure {
  Nearest operator()(const PlacedConvex& a, const PlacedConvex& b) const {
    return {distance(a.shape, a.placement, b.shape, b.placement, request.limits, request.warm())};
  }
  Nearest operator()(const PlacedConvex& a, const PlacedHalfSpace& b) const {
    return {distance(a.shape, a.placement, b)};
  }
  Nearest operator()(const PlacedHalfSpace& a, const PlacedHalfSpace& b) const {
    return {distance(a, b)};
  }

  Nearest operator()(const PlacedModel& a, const PlacedModel& b) const {
    if (request.hint == nullptr || !a.data.trees.forest.empty() || !b.data.trees.forest.empty())
      return nearest_on_model(a, b, request);
    std::unique_ptr<PathMemory>& path = *request.hint->path;
    if (path == nullptr) path = std::make_unique<PathMemory>();
    if (path->sits_out()) return nearest_on_model(a, b, {request.limits, request.any_will_do});
    path->move_to(a, b);
    Request along = request;
    along.path = path.get();
    const Nearest found = path->stays_apart()
                              ? with_public_triangles(nearest_on_surface(a, b, along), a, b)
                              : nearest_on_model(a, b, along);
    path->note_answer(found.separation.distance, request);
    return found;
  }

  template <class Placed>
  Nearest operator()(const Placed& a, const PlacedModel& b) const {
    return nearest_on_model(a, b, request);
  }

  /// Parts whose bounds are near go first, and give the others a cut-off. The lowest wins a tie.
  /// Samples can tie by the thousand, so of those the first that is found wins.
  Nearest operator()(const PlacedComposite& a, const Operand& b) const {
    const PartsAgainst parts(a, b);
    const bool settles_ties = !a.shape.summary().is_sampled;
    Nearest best;
    Measure narrowed = *this;
    double& cutoff = narrowed.request.limits.cutoff;
    double limit = cutoff;
    parts.any_within(limit, [&](std::uint32_t i) {
      const std::uint32_t name = a.shape.name_of(i);
      if (cutoff == 0 && name > best.parts[0]) return false;
      const Nearest found = visit_pair(parts.part(i), b, narrowed);
      if (found.separation.distance > cutoff || found.separation.distance == infinity ||
          std::pair(found.separation.distance, name) >
              std::pair(best.separation.distance, best.parts[0]))
        return false;
      best = found;
      best.parts[0] = name;
      limit = cutoff = best.separation.distance;
      if (settles_ties) return request.any_will_do;
      limit = std::max(cutoff - parts.resolution_at(cutoff), 0.0);
      return request.any_will_do || cutoff == 0;
    });
    return best;
  }

  Request request;
};

struct IsWithin {
  bool operator()(const PlacedConvex& a, const PlacedConvex& b) const {
    return within_distance(a.shape, a.placement, b.shape, b.placement, request.limits.cutoff,
                           request.warm());
  }

  template <class A, class B>
  bool operator()(const A& a, const B& b) const {
    return Measure{request}(a, b).separation.distance <= request.limits.cutoff;
  }

  Request request;
};

/// For shapes that are convex or apart.
struct MeasureSigned {
  Nearest operator()(const PlacedConvex& a, const PlacedConvex& b) const {
    return {signed_distance(a.shape, a.placement, b.shape, b.placement, request.warm())};
  }
  Nearest operator()(const PlacedConvex& a, const PlacedHalfSpace& b) const {
    return {signed_distance(a.shape, a.placement, b)};
  }
  Nearest operator()(const PlacedHalfSpace& a, const PlacedHalfSpace& b) const {
    return {signed_distance(a, b)};
  }

  template <class A, class B>
  Nearest operator()(const A& a, const B& b) const {
    return Measure{request}(a, b);
  }

  Request request;
};

bool may_be_concave(const ShapeView& shape) {
  return shape.convex() == nullptr && shape.half_space() == nullptr;
}

Nearest measure_signed(const Operand& a, const Operand& b, const DepthOptions& options,
                       Hint* hint) {
  if ((may_be_concave(a.shape) || may_be_concave(b.shape)) && shapes_meet(a, b))
    return overlap_depth(a, b, options.starts);
  return visit_pair(a, b, MeasureSigned{{{}, false, hint}});
}

Separation published(const Nearest& found) {
  const auto& [gap, point_a, point_b, normal] = found.separation;
  return {gap,
          to_vec3(point_a),
          to_vec3(point_b),
          to_vec3(normal),
          found.triangles[0],
          found.triangles[1],
          found.parts[0],
          found.parts[1]};
}

[[noreturn]] void refuse_length(double length, const char* name) {
  throw Error(ErrorCode::invalid_argument,
              std::string(name) + (length < 0 ? " is negative" : " is not a number"));
}

inline double checked_limit(double length, const char* name) {
  if (!(length >= 0)) refuse_length(length, name);
  return length;
}

/// By their bits, which leaves the floating-point units to the shortcut.
inline bool has_defaults(const DistanceOptions& options) {
  return std::bit_cast<std::uint64_t>(options.cutoff) ==
             std::bit_cast<std::uint64_t>(DistanceOptions{}.cutoff) &&
         std::bit_cast<std::uint64_t>(options.allowed_error) == 0;
}

Separation measure_in_general(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                              const Request& request) {
  return published(visit_posed_pair(a, pose_a, b, pose_b, Measure{request}));
}

// This and the next three are kept out of line, so that a shortcut does not pay for their stack
// frames.
[[gnu::noinline]] Separation public_distance(ShapeRef a, const Pose& pose_a, ShapeRef b,
                                             const Pose& pose_b, const DistanceOptions& options,
                                             Hint* hint, QueryCounters* counters) {
  const DistanceLimits limits{checked_limit(options.cutoff, "the cut-off"),
                              checked_limit(options.allowed_error, "the allowed error")};
  Separation found;
  if (!quick_separation(a, pose_a, b, pose_b, Overlap::common_point, found))
    found = measure_in_general(a, pose_a, b, pose_b, {limits, false, hint, counters});
  if (found.distance > options.cutoff) found = {infinity};
  return found;
}

[[gnu::noinline]] Separation public_signed_distance(ShapeRef a, const Pose& pose_a, ShapeRef b,
                                                    const Pose& pose_b, const DepthOptions& options,
                                                    Hint* hint) {
  const KeptSubnormals kept;
  const Operand first(a, pose_a, "pose_a");
  return published(measure_signed(first, {b, pose_b, "pose_b"}, options, hint));
}

[[gnu::noinline]] Separation default_distance(ShapeRef a, const Pose& pose_a, ShapeRef b,
                                              const Pose& pose_b) {
  return measure_in_general(a, pose_a, b, pose_b, {});
}

[[gnu::noinline]] Separation default_signed_distance(ShapeRef a, const Pose& pose_a, ShapeRef b,
                                                     const Pose& pose_b) {
  return public_signed_distance(a, pose_a, b, pose_b, {}, nullptr);
}

constexpr ShortcutTask plain_distance{Overlap::common_point, default_distance};
constexpr ShortcutTask plain_signed_distance{Overlap::depth, default_signed_distance};

IsWithin is_within(double limit, Hint* hint) {
  return {{{checked_limit(limit, "the limit"), 0}, true, hint}};
}

}  // namespace

Nearest signed_separation(const Operand& a, const Operand& b) {
  return measure_signed(a, b, {}, nullptr);
}

bool shapes_within(const Operand& a, const Operand& b, double limit) {
  const KeptSubnormals kept;
  return visit_pair(a, b, is_within(limit, nullptr));
}

Nearest separation(const Operand& a, const Operand& b, const Request& request) {
  return visit_pair(a, b, Measure{request});
}

}  // namespace detail

using detail::CacheAccess;
using detail::Hint;

Separation distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                    const DistanceOptions& options) {
  if (detail::has_defaults(options)) [[likely]]
    return detail::by_shortcut(a, pose_a, b, pose_b, detail::plain_distance);
  return detail::public_distance(a, pose_a, b, pose_b, options, nullptr, nullptr);
}

Separation distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                    QueryCache& cache, const DistanceOptions& options) {
  return CacheAccess::with_hint(cache, [&](Hint& hint) {
    return detail::public_distance(a, pose_a, b, pose_b, options, &hint, nullptr);
  });
}

Separation distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                    QueryCounters& counters, const DistanceOptions& options) {
  return detail::public_distance(a, pose_a, b, pose_b, options, nullptr, &counters);
}

bool within_distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b, double limit) {
  return detail::visit_posed_pair(a, pose_a, b, pose_b, detail::is_within(limit, nullptr));
}

bool within_distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b, double limit,
                     QueryCache& cache) {
  return CacheAccess::with_hint(cache, [&](Hint& hint) {
    return detail::visit_posed_pair(a, pose_a, b, pose_b, detail::is_within(limit, &hint));
  });
}

Separation signed_distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                           const DepthOptions& options) {
  if (options.starts == DepthOptions{}.starts) [[likely]]
    return detail::by_shortcut(a, pose_a, b, pose_b, detail::plain_signed_distance);
  return detail::public_signed_distance(a, pose_a, b, pose_b, options, nullptr);
}

Separation signed_distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                           QueryCache& cache, const DepthOptions& options) {
  return CacheAccess::with_hint(cache, [&](Hint& hint) {
    return detail::public_signed_distance(a, pose_a, b, pose_b, options, &hint);
  });
}

}  // namespace graze
