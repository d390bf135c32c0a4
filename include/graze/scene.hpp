#pragma once

// Many bodies at once: which of them collide, and how near the others come.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "graze/aabb.hpp"
#include "graze/contacts.hpp"
#include "graze/distance.hpp"
#include "graze/pose.hpp"
#include "graze/probe.hpp"
#include "graze/shape.hpp"

namespace graze {

namespace detail {
class BodyTable;
class SceneData;
}  // namespace detail

inline constexpr std::uint32_t all_groups = std::numeric_limits<std::uint32_t>::max();

struct SceneBodyOptions {
  /// Yours to choose. It comes back in every result, and orders them.
  std::uint64_t id = 0;
  /// Two static bodies are no pair. A static body can still be moved.
  bool is_static = false;
  /// The body counts as grown by this length all round, in every query but rays.
  double padding = 0;
  /// Sets of bits. Two bodies are a pair only if the group of each has a bit in the other's mask.
  std::uint32_t group = 1;
  std::uint32_t mask = all_groups;
};

/// A changing set of shapes at poses. Bad input throws `Error`, and then nothing has changed.
///
/// Results are ordered by id, and bodies with equal ids by when they were added. Neither the
/// number of threads nor earlier moves have any effect on them. Const members may run on many
/// threads at once, even straight after an edit. A copy shares only the shapes with its original.
class Scene {
 public:
  /// Names a body until it is removed, in its scene and in later copies of that scene. Any other
  /// use, like that of a default handle, throws `Error`.
  class Handle {
   public:
    /// For arrays of your own: below the most bodies ever held at once, and reused after a removal.
    std::uint32_t index() const { return index_; }

    // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads the defaulted comparison.
    friend auto operator<=>(const Handle&, const Handle&) = default;

   private:
    friend class detail::BodyTable;
    std::uint32_t index_ = 0;
    std::uint64_t stamp_ = 0;
  };

  /// A body in a result.
  struct Member {
    Handle handle;
    std::uint64_t id = 0;
    friend bool operator==(const Member&, const Member&) = default;
  };

  /// Within one scene `a` comes before `b` in the order of results.
  struct Pair {
    Member a, b;
    friend bool operator==(const Pair&, const Pair&) = default;
  };

  struct PairDistance : Pair {
    Separation separation;
  };
  struct MemberDistance : Member {
    Separation separation;  ///< From the given shape, `a`, to the body, `b`.
  };
  struct PairContacts : Pair {
    std::vector<Contact> contacts;
  };
  struct MemberContacts : Member {
    std::vector<Contact> contacts;  ///< The given shape is `a`, and the body `b`.
  };
  struct MemberHit : Member {
    RayHit hit;
  };

  /// Callbacks say whether to keep a pair or a body. They run only on the thread that called the
  /// query, perhaps more than once, and must not edit the scene. What they throw passes through.
  using PairFilter = std::function<bool(const Member& a, const Member& b)>;
  using MemberFilter = std::function<bool(const Member&)>;

  /// The bodies that a box, a shape or a ray is tested against.
  struct Selection {
    Selection(std::uint32_t groups = all_groups, MemberFilter callback = {})
        : mask(groups), filter(std::move(callback)) {}

    std::uint32_t mask;  ///< Unless this is `all_groups`, a body's group must have a bit in it.
    MemberFilter filter;
  };

  static constexpr double no_cutoff = std::numeric_limits<double>::infinity();

  Scene();
  Scene(const Scene& other);
  Scene(Scene&& other) noexcept;  ///< Leaves `other` empty.
  Scene& operator=(Scene other) noexcept;
  ~Scene();

  // Edits. Each takes constant time: the next query brings the trees up to date.

  Handle add(const Shape& shape, const Pose& pose, const SceneBodyOptions& options = {});
  void remove(Handle body);
  void move(Handle body, const Pose& pose);
  /// Gives each body its pose, and its padding unless there are none.
  void move_all(std::span<const Handle> bodies, std::span<const Pose> poses,
                std::span<const double> paddings = {});
  void set_shape(Handle body, const Shape& shape);
  void set_padding(Handle body, double padding);
  void set_static(Handle body, bool is_static);
  void set_groups(Handle body, std::uint32_t group, std::uint32_t mask);
  /// Drops a pair from this scene's pairs, or with `false` restores it.
  void ignore_pair(Handle a, Handle b, bool is_ignored = true);
  /// Asked about each pair that passes the other filters and is near enough to matter.
  void set_pair_filter(PairFilter filter);
  /// Whether two static bodies are a pair. At first they are not.
  void set_static_pairs(bool are_paired);

  std::size_t size() const;
  bool empty() const { return size() == 0; }
  bool contains(Handle body) const;
  std::vector<Member> members() const;
  Shape shape(Handle body) const;
  StoredPose pose(Handle body) const;
  SceneBodyOptions options(Handle body) const;
  bool is_ignored(Handle a, Handle b) const;
  /// Holds the padded body, with a little to spare. All of space, if it has a half-space.
  Aabb3 bounds(Handle body) const;

  // The pairs of this scene that pass its filters.

  /// Those whose bounds overlap; the shapes are not tested. A half-space stands for its own bounds.
  std::vector<Pair> overlapping_pairs() const;
  /// The same, into a list whose memory is reused.
  void overlapping_pairs(std::vector<Pair>& pairs) const;
  /// Stops at the first collision.
  bool any_collision() const;
  std::vector<Pair> colliding_pairs() const;
  /// Those at most `limit` apart.
  std::vector<PairDistance> pairs_within(double limit) const;
  /// The nearest pair, unless there is none within `cutoff`.
  std::optional<PairDistance> least_distance(double cutoff = no_cutoff) const;
  /// Those that have a contact. Padding adds to the depths.
  std::vector<PairContacts> contacts(const ContactOptions& options = {}) const;

  // Each body `a` of this scene against each body `b` of another, static or not. Groups and masks
  // apply, and `filter` takes the place of the scenes' own callbacks and ignored pairs.

  std::vector<Pair> overlapping_pairs(const Scene& other, const PairFilter& filter = {}) const;
  bool any_collision(const Scene& other, const PairFilter& filter = {}) const;
  std::vector<Pair> colliding_pairs(const Scene& other, const PairFilter& filter = {}) const;
  std::vector<PairDistance> pairs_within(const Scene& other, double limit,
                                         const PairFilter& filter = {}) const;
  std::optional<PairDistance> least_distance(const Scene& other, double cutoff = no_cutoff,
                                             const PairFilter& filter = {}) const;
  std::vector<PairContacts> contacts(const Scene& other, const ContactOptions& options = {},
                                     const PairFilter& filter = {}) const;

  // A box, a shape or a ray against the bodies.

  /// Those whose bounds overlap `box`.
  std::vector<Member> overlapping_bodies(const Aabb3& box, const Selection& among = {}) const;
  bool any_collision(ShapeRef shape, const Pose& pose, const Selection& among = {}) const;
  std::vector<Member> colliding_bodies(ShapeRef shape, const Pose& pose,
                                       const Selection& among = {}) const;
  std::vector<MemberDistance> bodies_within(ShapeRef shape, const Pose& pose, double limit,
                                            const Selection& among = {}) const;
  std::optional<MemberDistance> least_distance(ShapeRef shape, const Pose& pose,
                                               double cutoff = no_cutoff,
                                               const Selection& among = {}) const;
  std::vector<MemberContacts> contacts(ShapeRef shape, const Pose& pose,
                                       const ContactOptions& options = {},
                                       const Selection& among = {}) const;
  /// The first hit along the ray. Of bodies hit at one distance, the first in order.
  std::optional<MemberHit> cast_ray(const Ray& ray, const Selection& among = {}) const;

 private:
  const detail::SceneData& data() const;
  detail::BodyTable& edited();

  std::unique_ptr<detail::SceneData> data_;  // Null until the first edit.
};

}  // namespace graze
