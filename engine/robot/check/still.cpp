#include "robot/check/still.hpp"

#include <tuple>

#include "query/batch.hpp"
#include "query/separation.hpp"
#include "robot/check/cull.hpp"
#include "robot/check/narrow.hpp"
#include "robot/model/faults.hpp"
#include "shape/composite/composite.hpp"

namespace graze::detail::robot {
namespace {

using OwnerPair = std::pair<std::uint32_t, std::uint32_t>;

OwnerPair owners_of(const Layout& layout, PiecePair pair) {
  return std::minmax(layout.pieces[pair.a].owner, layout.pieces[pair.b].owner);
}

/// All the pairs that may be within `margin` of their reach, in the order of their owners. For
/// distances, supports are taken literally, and only what may be the nearest is kept.
std::vector<PiecePair> doubtful_pairs(const Layout& layout, Workspace& space,
                                      const Placement* frames, double margin,
                                      bool is_for_distances) {
  std::vector<PiecePair> pairs;
  pairs.reserve(64);
  const auto take = [&](PiecePair pair) {
    pairs.push_back(pair);
    return false;
  };
  for (const PairSet* set : {&layout.moving, &layout.standing})
    cull({layout, *set, frames, space.balls.data(), take, nullptr, false, margin, is_for_distances,
          is_for_distances});
  std::ranges::sort(pairs, {}, [&](PiecePair pair) {
    return std::tuple(owners_of(layout, pair), pair.a, pair.b);
  });
  return pairs;
}

Separation padded_separation(const Nearest& found, double padding_a, double padding_b) {
  const auto& [distance, point_a, point_b, normal] = found.separation;
  return {distance - (padding_a + padding_b), to_vec3(point_a + padding_a * normal),
          to_vec3(point_b - padding_b * normal), to_vec3(normal)};
}

}  // namespace

bool are_frames_free(const Layout& layout, Workspace& space, const Placement* frames) {
  if (layout.standing_block) return false;
  // Doubts wait, since a sure hit would spare them.
  std::array<PiecePair, 64> doubts;
  std::size_t count = 0;
  const auto settle = [&] {
    const std::span waiting = std::span(doubts).first(std::exchange(count, 0));
    // Against a terrain every link is in doubt, and those far from the base are the likeliest to
    // hit.
    if (!waiting.empty() && is_sampled(layout.pieces[waiting[0].b].solid.shape))
      std::ranges::reverse(waiting);
    const auto any_pair = [&](auto test) {
      return std::ranges::any_of(waiting,
                                 [&](PiecePair pair) { return test(layout, pair, frames); });
    };
    return any_pair(largest_triangles_meet) || any_pair(is_blocked);
  };
  const auto take = [&](PiecePair pair) {
    doubts[count++] = pair;
    return count == doubts.size() && settle();
  };
  return !cull({layout, layout.moving, frames, space.balls.data(), take, nullptr, true}) &&
         !settle();
}

std::optional<PiecePair> find_standing_block(const Layout& layout) {
  Workspace space(layout);
  const Placement* frames = space.place(layout.chain, Configuration(layout.variables.size()));
  std::optional<PiecePair> block;
  const auto take = [&](PiecePair pair) {
    if (is_blocked(layout, pair, frames)) block = pair;
    return block.has_value();
  };
  cull({layout, layout.standing, frames, space.balls.data(), take});
  return block;
}

std::vector<RobotPair> blocked_pairs(const Layout& layout, Workspace& space,
                                     const Placement* frames) {
  std::vector<RobotPair> found;
  OwnerPair last{no_index, no_index};
  for (const PiecePair pair : doubtful_pairs(layout, space, frames, 0, false)) {
    if (owners_of(layout, pair) == last) continue;
    if (!largest_triangles_meet(layout, pair, frames) && !is_blocked(layout, pair, frames))
      continue;
    last = owners_of(layout, pair);
    found.push_back(layout.pair_of(last.first, last.second));
  }
  return found;
}

void add_gradient(const Chain& chain, const Placement* frames, const Piece& a, const Piece& b,
                  const ConvexSeparation& separation, std::span<double> gradient) {
  const auto add = [&](std::uint32_t frame, const Point& point, const Point& normal) {
    chain.for_each_velocity(frames, frame, point,
                            [&](std::uint32_t variable, const Point& linear, const Point&) {
                              gradient[variable] += dot(normal, linear);
                            });
  };
  add(a.frame, separation.point_a, -separation.normal);
  add(b.frame, separation.point_b, separation.normal);
}

std::vector<RobotDistance> near_pairs(const Layout& layout, Workspace& space,
                                      const Placement* frames, double limit,
                                      const DepthOptions& depth) {
  const std::vector<PiecePair> pairs = doubtful_pairs(layout, space, frames, limit, true);
  std::vector<RobotDistance> found;
  found.reserve(pairs.size());
  for (auto pair = pairs.begin(); pair != pairs.end();) {
    const OwnerPair owners = owners_of(layout, *pair);
    std::optional<Nearest> best;
    const Piece *best_a = nullptr, *best_b = nullptr;
    for (; pair != pairs.end() && owners_of(layout, *pair) == owners; ++pair) {
      const Piece *a = &layout.pieces[pair->a], *b = &layout.pieces[pair->b];
      if (a->owner > b->owner) std::swap(a, b);
      const double cutoff = best ? best->separation.distance : limit + (a->padding + b->padding);
      const std::optional<Nearest> near = measure(*a, *b, frames, std::max(cutoff, 0.0), depth);
      if (!near || (best && near->separation.distance >= cutoff)) continue;
      std::tie(best, best_a, best_b) = std::tuple(near, a, b);
    }
    if (!best) continue;
    RobotDistance& entry =
        found.emplace_back(RobotDistance{layout.pair_of(owners.first, owners.second),
                                         padded_separation(*best, best_a->padding, best_b->padding),
                                         std::vector<double>(layout.variables.size())});
    add_gradient(layout.chain, frames, *best_a, *best_b, best->separation, entry.gradient);
  }
  return found;
}

std::vector<bool> covered_points(const Layout& layout, const Placement* frames,
                                 std::span<const Vec3> points, double margin) {
  struct Near {
    const Piece& piece;
    Point center;
    double radius;
  };
  std::vector<Near> balls;
  for (const Piece& piece : layout.pieces) {
    if (piece.envelope == nullptr) break;
    const auto& [center, radius] = piece.envelope->ball;
    const Point world = frames[piece.frame].to_world(piece.solid.placement.to_world(center));
    balls.push_back(
        {piece, world, (1 + length_slack) * (radius + margin) + 0x1p-44 * norm1(world)});
  }
  const auto check = [&](std::size_t i) {
    if (!(norm1(to_point(points[i])) <= 3 * max_coordinate))
      reject(element_name("points", i) + " is not finite");
  };
  const auto is_covered = [&](std::size_t i) {
    check(i);
    const Point point = to_point(points[i]);
    return std::ranges::any_of(balls, [&](const Near& ball) {
      if (squared(point - ball.center) > ball.radius * ball.radius) return false;
      const Convex probe(frames[ball.piece.frame].to_local(point));
      return shapes_within({ShapeView(probe), identity_placement}, ball.piece.solid, margin);
    });
  };
  return run_queries<bool>(points.size(), is_covered, check);
}

}  // namespace graze::detail::robot
