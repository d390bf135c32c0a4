#pragma once

// A checker's setup, laid out for its queries. It never changes, so copies of a checker share it.

#include <cstdint>
#include <optional>
#include <vector>

#include "robot/check/obstacles.hpp"
#include "robot/check/setup.hpp"
#include "robot/model/chain.hpp"

namespace graze::detail::robot {

/// One shape of a link or a body. Placements are in its frame, which for an obstacle is the
/// world's.
struct Piece {
  Piece(const Shape& piece_shape, const Placement& placement, const Envelope* piece_envelope);

  Shape shape;
  Operand solid;
  /// A convex shape that holds it, if it has bounds.
  std::optional<Convex> hull;
  Placement hull_placement;
  Bounds hull_bounds;
  const Envelope* envelope;  // Null for an obstacle.
  std::uint32_t frame = world_frame;
  std::uint32_t owner = 0;
  std::uint32_t part = no_index;
  double padding = 0;
};

/// How a freedom moves a part that it carries.
struct Lever {
  std::uint32_t frame;
  /// With all that slides at 0, no point of the part is further than this from the axis,
  double length;
  /// and all of it stays in this ball, in the parent's frame.
  BoundingBall swept;
};

/// Sweeps a ball, in a freedom's own frame, about its axis if it turns. Returns the lever's length.
inline double sweep(BoundingBall& ball, const Freedom& freedom) {
  if (freedom.slides) return 0;
  ball = {{0, 0, ball.center.z}, ball.radius + length({ball.center.x, ball.center.y, 0})};
  return ball.radius;
}

/// What the lanes test at once: one piece of the robot, or up to eight spheres of one link. All is
/// in its frame, and includes its padding.
struct Part {
  BallPack outer, inner;
  FloatBox box;
  Point center;
  float radius;
  std::uint32_t frame, owner, group, mask;
  std::uint32_t first_piece, piece_count;  // With several, piece `i` is the ball in lane `i`.
  std::vector<Lever> levers;               // From its own frame towards the base.
  Slabs slabs;
};

/// A part, and those of a pack of eight parts that it is checked against.
struct SelfRow {
  std::uint32_t part, pack, lanes;
};

struct PairSet {
  std::vector<std::uint32_t> among_obstacles;  // Parts.
  std::vector<SelfRow> rows;
};

/// `a` is the robot's, and in a frame no earlier than that of `b`.
struct PiecePair {
  std::uint32_t a, b;
};

/// The owners of pieces are the links, then the attached bodies, and then the other bodies.
class Layout {
 public:
  /// Throws `Error` for bad options.
  explicit Layout(Setup given);

  /// With `is_literal`, a support is taken as it is, in place of its eased copy.
  bool pairs_with(const Part& part, const Obstacle& obstacle, bool is_literal) const {
    if (obstacle.eased_for != no_index) return !is_literal && obstacle.eased_for == part.owner;
    if (obstacle.has_rules) {
      if (const auto rule = rules_.find({part.owner, obstacle.owner}); rule != rules_.end())
        return rule->second == Rule::rests ? is_literal : rule->second == Rule::checked;
    }
    return (part.group & obstacle.mask) != 0 && (obstacle.group & part.mask) != 0;
  }

  bool is_spheres(const Part& part) const {
    return pieces[part.first_piece].shape.type() == ShapeType::sphere;
  }

  /// The distance between two pieces at or below which they are not free.
  double reach_of(const Piece& a, const Piece& b) const {
    return std::max((b.frame == world_frame ? clearance : self_clearance) + (a.padding + b.padding),
                    0.0);
  }

  /// Throws `Error` unless the scene holds the body.
  std::uint32_t owner_of(const MemberKey& key) const;
  RobotPair pair_of(std::uint32_t owner_a, std::uint32_t owner_b) const {
    return {members[std::min(owner_a, owner_b)], members[std::max(owner_a, owner_b)]};
  }

  Setup setup;
  std::vector<std::size_t> variable_places;  // In the whole robot's configuration.
  std::vector<RobotVariable> variables;
  Chain chain;
  double size = 1, clearance = 0, self_clearance = 0, tolerance = 0;
  FloatScale scale;
  Point origin{};  // Of the floats: that of the base.

  std::vector<RobotMember> members;  // By owner.
  std::vector<Piece> pieces;
  std::vector<Part> parts;  // In the order of their frames.
  ObstacleTree obstacles;
  PairSet moving;
  PairSet standing;  // No variable changes these, so a yes or no need not test them.
  std::optional<PiecePair> standing_block;

 private:
  enum class Rule { allowed, checked, rests };

  void read_options();
  void list_members();
  void list_rules();
  void add_parts();
  void add_part(std::span<const WrappedShape* const> shapes, std::uint32_t owner,
                const Mount& mount);
  void add_obstacles();
  void fit_slabs(Part& part) const;
  void list_pairs();
  bool is_self_pair(std::uint32_t a, std::uint32_t b) const;
  SceneBodyOptions options_of(std::uint32_t owner) const;
  std::size_t link_of(std::uint32_t owner) const;

  std::uint32_t link_count_ = 0, carried_count_ = 0;
  std::vector<const Attachment*> attachments_;                     // In the order of their owners.
  std::vector<std::uint32_t> body_owners_;                         // By the index of a handle.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Rule> rules_;  // The lesser owner is first.
};

}  // namespace graze::detail::robot
