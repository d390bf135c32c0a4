#pragma once

// The joints of a group, where they form trees and nothing reaches a bound. Featherstone's
// articulated-body method then gives the same velocities as their rows would, in a pass from the
// leaves and one from the roots ("Rigid Body Dynamics Algorithms", 2008, chapter 7).
//
// All is in the world frame, and each link's quantities are about its pivot: the anchor on `b` of
// the joint that it hangs by, or its centre of mass if it floats.

#include "dynamics/joint/joint_rows.hpp"

namespace graze::detail {

class Articulation {
 public:
  /// Returns false if the joints close a loop, or one cannot be a link. The free bodies come first.
  bool arrange(std::span<SolverBody> bodies, std::size_t free_count, std::span<JointRows> joints);

  /// Takes the inertia at `now`, and sets each `velocity` to what it would be with no joints after
  /// the first half. Returns false if the masses are too unequal for this method.
  bool begin_first_half(const Point& gravity, double duration, double closing);
  /// Corrects `mean` by what the joints were found to lack.
  void solve_positions();
  /// Moves `next` to suit that. Returns whether the joints lack nothing there.
  bool look_ahead(double duration, double closing);
  /// As `JointRows::tightens`, for any of them.
  bool tightens(double duration);
  /// Whether every limit and every drive's greatest force is still out of reach.
  bool stays_in_bounds();
  /// Moves the bodies on to `next`.
  void arrive(double duration);
  /// The second half. If it returns false, that is still to be solved.
  bool solve_velocities(const Point& gravity, double duration);

 private:
  /// Takes a change of velocity to the impulse that makes it.
  struct Inertia {
    Velocity operator*(const Velocity& change) const;
    /// Adds one whose pivot is at `lever` from this one's.
    void add(const Inertia& other, const Point& lever);
    /// The same, for one that no moment can act on.
    void add_point(const Symmetric& mass, const Point& lever);

    Symmetric linear;
    Matrix coupling;  // From the angular velocity to the linear impulse.
    Symmetric angular;
  };

  /// A free body. Each `Velocity` that is called an impulse holds one, and its moment.
  struct Link {
    void weigh(double duration);
    bool factor();
    void pass_up();
    void pass_down();
    bool is_drive_enough() const;

    SolverBody* body;
    JointRows* joint;  // Null if it floats.
    Link* parent;
    double sign;   // 1 if the body is the joint's `b`, and else -1.
    bool is_ball;  // It turns freely about its pivot, as one that floats does too.
    Point arm;     // From its centre of mass to its pivot.
    Point lever;   // From its parent's pivot to its own.
    /// Of itself and all that hangs from it. Once factored, it is what the parent feels of that.
    Inertia inertia;
    // For a ball. The `coupling` is then solved by this too.
    SymmetricFactor turning;
    // For any other.
    Velocity axis;          // Of its one motion, or zero.
    Velocity axis_impulse;  // What a unit of that motion takes,
    double per_pivot;       // and one over the part of that along it.
    JointRows::Spring spring;

    Velocity asked;         // The change that its joint needs, past the parent.
    Velocity bias_impulse;  // What it takes if the parent does not change,
    Velocity bias;          // and how it then changes.
    Velocity change;
    Velocity impulse;  // From the parent, in this half.
    Velocity arrived;  // The body's, before the second half.
  };

  /// The leaves come first.
  std::span<Link> links() { return std::span(links_).first(count_); }
  bool factor();

  std::vector<Link> links_;  // After the first `count_`, one stands for all that is not free.
  std::size_t count_ = 0;
  std::span<SolverBody> anchors_;  // The bodies that are not free.
  bool has_solved_ = false;        // In this first half.

  /// What `arrange` knows of a body.
  struct Node {
    std::uint32_t degree = 0;
    std::uint32_t joints =
        0;  // The exclusive or of those that are left, which is the last of them.
    std::uint32_t link = no_index;
  };
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> parents_;  // By link, as slots.
};

}  // namespace graze::detail
