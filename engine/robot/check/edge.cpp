#include "robot/check/edge.hpp"

#include "graze/motion.hpp"
#include "robot/check/cull.hpp"
#include "robot/check/narrow.hpp"
#include "robot/model/faults.hpp"
#include "shape/composite/composite.hpp"

namespace graze::detail::robot {
namespace {

// An edge is cut into strides in which no point strays further than this share of the robot's
// reach from its chord. Longer ones leave many pairs in doubt, and shorter ones cost more culling.
constexpr double stride_stray = 0.015;
constexpr double most_strides = 0x1p16;
// A time has no more bits than this to halve.
constexpr int most_halvings = 52;
// A plane for each two triangles costs far more than a distance does. It is tried only once some
// halvings have failed, and if it asks for this many times less room.
constexpr int halvings_before_parts = 3;
constexpr double least_gain_of_parts = 16;

/// Bounds on the first two derivatives of a point's position, as a chain's freedoms are added from
/// the point towards the observer. Each freedom moves at an even rate.
struct MotionBound {
  /// `extent` is the greatest magnitude of a sliding freedom's position.
  void add(bool slides, double rate, double lever, double extent) {
    if (slides) {
      speed += rate;
      travel += extent;
    } else {
      // A turn swings the point about the axis, and turns the velocity that it already has.
      const double own_speed = rate * (lever + travel);
      acceleration += rate * (own_speed + 2 * speed);
      speed += own_speed;
    }
  }

  double speed = 0, acceleration = 0;
  double travel = 0;  // How much the slides so far can lengthen a lever.
};

/// How far any point of a piece is at `q` from where it is at `p`.
double greatest_shift(const Piece& piece, const Placement& p, const Placement& q) {
  const auto shift_of = [&](const Point& local) {
    const Point point = piece.solid.placement.to_world(local);
    return q.to_world(point) - p.to_world(point);
  };
  // The shift is an affine function of the point, so its length is greatest at a corner. A rounded
  // shape only turns about its core, which changes no distance.
  const auto& [frame, box, rounding] = piece.envelope->bounds;
  const Point middle = shift_of(frame.to_world(box.center()));
  std::array<Point, 3> sides;
  for (int i = 0; i < 3; ++i) {
    Point face = box.center();
    face[i] = box.max[i];
    sides[i] = shift_of(frame.to_world(face)) - middle;
  }
  double most = 0;
  for (const Point& x : {middle + sides[0], middle - sides[0]}) {
    for (const Point& y : {x + sides[1], x - sides[1]})
      most = std::max({most, squared(y + sides[2]), squared(y - sides[2])});
  }
  return std::sqrt(most);
}

class EdgeProof {
 public:
  /// With `any_will_do` it stops at any block, and tells neither when nor what.
  EdgeProof(const Layout& layout, Workspace& space, std::span<const double> from,
            std::span<const double> to, bool any_will_do)
      : layout_(layout), chain_(layout.chain), space_(space), any_will_do_(any_will_do) {
    chain_.find_positions(from, space.starts.data());
    chain_.find_positions(to, space.rates.data());
    double magnitudes = norm1(layout.origin) + layout.size;
    for (std::size_t i = base_frame + 1; i < chain_.frame_count(); ++i) {
      const bool slides = chain_.freedoms[i].slides;
      magnitudes +=
          (std::abs(space.starts[i]) + std::abs(space.rates[i])) * (slides ? 1 : layout.size);
      space.rates[i] -= space.starts[i];
      if (!slides && std::abs(space.rates[i]) > max_turn) {
        reject(named("joint", layout.setup.robot.joints()[chain_.freedoms[i].joint].name) +
                   " turns by more than 10,000 radians on the edge",
               ErrorCode::limit_exceeded);
      }
    }
    space.rates[world_frame] = space.rates[base_frame] = 0;
    noise_ = 4e-9 * layout.size + 0x1p-44 * magnitudes;
  }

  std::optional<BlockedPair> run() {
    if (layout_.standing_block) return BlockedPair{0, *layout_.standing_block};
    double fastest = 0;
    for (std::size_t i = 0; i < layout_.parts.size(); ++i) {
      space_.strays[i] = acceleration(layout_.parts[i], base_frame);
      fastest = std::max(fastest, space_.strays[i]);
    }
    const double wanted = std::ceil(std::sqrt(fastest / (8 * stride_stray * layout_.size)));
    count_ = static_cast<std::size_t>(std::clamp(wanted, 1.0, most_strides));
    for (double& stray : space_.strays) stray = stray_of(stray, time_of(1));
    for (first_ = 0; first_ < count_ && !block_; first_ += strides_at_once)
      prove_strides(std::min(strides_at_once, count_ - first_));
    return block_;
  }

 private:
  struct Doubt {
    PiecePair pair;
    std::size_t stride;
  };

  /// Where the frame of one piece is in that of the other.
  struct Moment {
    double time;
    Placement at;
  };

  struct Trial {
    PiecePair pair;
    const Piece &a, &b;
    double reach, acceleration;
  };

  double time_of(std::size_t stride) const {
    return static_cast<double>(stride) / static_cast<double>(count_);
  }
  double stray_of(double acceleration, double duration) const {
    return acceleration * duration * duration / 8 + noise_;
  }
  Placement* frames_at(std::size_t stride) const {
    return space_.frames.data() + stride * chain_.frame_count();
  }

  void add_freedom(MotionBound& bound, std::uint32_t frame, double lever) const {
    const double start = space_.starts[frame], rate = space_.rates[frame];
    bound.add(chain_.freedoms[frame].slides, std::abs(rate), lever,
              std::max(std::abs(start), std::abs(start + rate)));
  }

  /// The freedoms between `common` and `frame`, which move the observer. It takes the part's ball
  /// in the first frame, and leaves it in the second.
  void add_observer(MotionBound& bound, BoundingBall& ball, std::uint32_t common,
                    std::uint32_t frame) const {
    if (frame == common) return;
    const Freedom& freedom = chain_.freedoms[frame];
    add_observer(bound, ball, common, freedom.parent);
    ball.center = freedom.origin.to_local(ball.center);
    add_freedom(bound, frame, sweep(ball, freedom));
  }

  /// The most that a point of a part accelerates by, as a frame that it does not carry sees it.
  double acceleration(const Part& part, std::uint32_t observer) const {
    const std::uint32_t common =
        observer <= base_frame ? base_frame : chain_.common_frame(part.frame, observer);
    MotionBound bound;
    BoundingBall ball{};
    for (const Lever& lever : part.levers) {
      if (lever.frame == common) break;
      add_freedom(bound, lever.frame, lever.length);
      ball = lever.swept;
    }
    if (observer > common) add_observer(bound, ball, common, observer);
    return bound.acceleration;
  }

  void place(std::size_t stride) {
    const double time = time_of(first_ + stride);
    for (std::size_t i = 0; i < chain_.frame_count(); ++i)
      space_.positions[i] = space_.starts[i] + time * space_.rates[i];
    chain_.place(space_.positions.data(), frames_at(stride));
  }

  /// A planner's edge starts from a configuration that is free, so any block is sought from the
  /// far end. Doubts wait, since a sure hit in another stride would spare them.
  void prove_strides(std::size_t count) {
    const auto stray_between = [&](const Part& a, const Part& b) {
      return stray_of(acceleration(a, b.frame), time_of(1));
    };
    place(any_will_do_ ? count : 0);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t stride = any_will_do_ ? count - 1 - i : i;
      place(any_will_do_ ? stride : stride + 1);
      const auto take = [&](PiecePair pair) {
        doubts_[doubt_count_++] = {pair, stride};
        return doubt_count_ == doubts_.size() && settle_doubts();
      };
      const Stride motion{frames_at(stride), space_.strays.data(), stray_between};
      if (cull({layout_, layout_.moving, frames_at(stride + 1), space_.balls.data(), take, &motion,
                any_will_do_})) {
        block_ = BlockedPair{};
        return;
      }
    }
    settle_doubts();
  }

  /// Returns whether the search is over.
  bool settle_doubts() {
    for (const auto& [pair, stride] : std::span(doubts_).first(std::exchange(doubt_count_, 0))) {
      const Piece &a = layout_.pieces[pair.a], &b = layout_.pieces[pair.b];
      const Trial trial{pair, a, b, layout_.reach_of(a, b),
                        acceleration(layout_.parts[a.part], b.frame)};
      const Moment start{time_of(first_ + stride), relative_frame(a, b, frames_at(stride))};
      const Moment end{time_of(first_ + stride + 1), relative_frame(a, b, frames_at(stride + 1))};
      if (find_block(trial, start, end, {}, 0) && any_will_do_) return true;
    }
    return false;
  }

  /// Halves a span of time until each part of it is proved free. Returns whether it found a block
  /// that is earlier than the one known.
  bool find_block(const Trial& trial, const Moment& start, const Moment& end, Point normal,
                  int halvings) {
    if (block_ && block_->time <= start.time) return false;
    const auto& [pair, a, b, reach, pair_acceleration] = trial;
    const double duration = end.time - start.time;
    const double stray = stray_of(pair_acceleration, duration);
    // A map's box is a poor hull, but a sphere sweeps a capsule, which its own tree can take.
    const bool is_swept = a.shape.type() == ShapeType::sphere && is_sampled(b.solid.shape);
    if (is_swept ? ball_passes(a, start.at, end.at, b, reach + stray)
                 : hulls_apart(a, start.at, &end.at, b, reach + stray, normal))
      return false;

    const double time = start.time + duration / 2;
    const Moment middle{
        time, chain_.relative(a.frame, b.frame, space_.starts.data(), space_.rates.data(), time)};
    // No point is ever further than this from where it is in the middle.
    const double shift =
        std::max(greatest_shift(a, start.at, middle.at), greatest_shift(a, middle.at, end.at)) +
        stray_of(pair_acceleration, duration / 2);
    const bool is_last = shift <= layout_.tolerance / 2 + 2 * noise_ || halvings == most_halvings;

    // For a capsule, or while the hulls are apart in the middle, halving is the cheaper test.
    if (is_swept && !is_last) {
      if (any_will_do_ && pieces_within(a, middle.at, b, reach)) {
        block_ = {start.time, pair};
        return true;
      }
    } else if (is_last ||
               !hulls_apart(a, middle.at, nullptr, b, reach + layout_.tolerance, normal)) {
      const bool is_hit = any_will_do_ && pieces_within(a, middle.at, b, reach);
      if (!is_hit && !pieces_within(a, middle.at, b, reach + shift)) return false;
      if (is_hit || is_last) {
        block_ = {start.time, pair};
        return true;
      }
      // Pieces that are apart in the middle stay so, insides and all, unless their surfaces meet.
      if (halvings >= halvings_before_parts && least_gain_of_parts * stray < shift &&
          has_parts_to_pass(a, b, shift) && !pieces_within(a, middle.at, b, reach + 2 * stray) &&
          parts_apart(a, {start.at, middle.at, end.at, shift}, b, reach + stray))
        return false;
    }
    return find_block(trial, start, middle, normal, halvings + 1) ||
           find_block(trial, middle, end, normal, halvings + 1);
  }

  const Layout& layout_;
  const Chain& chain_;
  Workspace& space_;
  bool any_will_do_;
  double noise_;  // Covers the rounding of positions and frames, and the queries' accuracy.
  std::size_t count_ = 1;  // Of the edge's strides.
  std::size_t first_ = 0;  // The first of those whose frames are in the workspace.
  std::array<Doubt, 128> doubts_;
  std::size_t doubt_count_ = 0;
  std::optional<BlockedPair> block_;
};

}  // namespace

bool is_edge_free(const Layout& layout, Workspace& space, std::span<const double> from,
                  std::span<const double> to) {
  return !EdgeProof(layout, space, from, to, true).run();
}

std::optional<BlockedPair> first_blocked_pair(const Layout& layout, Workspace& space,
                                              std::span<const double> from,
                                              std::span<const double> to) {
  return EdgeProof(layout, space, from, to, false).run();
}

}  // namespace graze::detail::robot
