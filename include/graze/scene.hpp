#pragma once

// Many bodies at once: which of them collide, and how near the others come.

#include <compare>
#include <concepts>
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
#include "graze/motion.hpp"
#include "graze/pose.hpp"
#include "graze/probe.hpp"
#include "graze/shape.hpp"

namespace graze {

namespace detail {
class BodyTable;
class SceneData;
}  // namespace detail

/// The mask that has every group's bit.
inline constexpr std::uint32_t all_groups = std::numeric_limits<std::uint32_t>::max();

/// How a body takes part in a `Scene`.
struct SceneBodyOptions {
  /// Yours to choose. It comes back in every result, and orders them.
  std::uint64_t id = 0;
  /// Two static bodies are no pair. A static body can still be moved.
  bool is_static = false;
  /// The body counts as grown by this length all round, in every query but rays.
  double padding = 0;
  /// A set of bits. Two bodies are a pair only if the group of each has a bit in the other's mask.
  std::uint32_t group = 1;
  std::uint32_t mask = all_groups;  ///< The groups that this body can meet.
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

    /// Handles can be the keys of a map.
    // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads the defaulted comparison.
    friend auto operator<=>(const Handle&, const Handle&) = default;

   private:
    friend class detail::BodyTable;
    std::uint32_t index_ = 0;
    std::uint64_t stamp_ = 0;
  };

  /// A body in a result.
  struct Member {
    Handle handle;         ///< For the scene's edits and look-ups.
    std::uint64_t id = 0;  ///< As in its `SceneBodyOptions`.
    /// Whether both name one body.
    friend bool operator==(const Member&, const Member&) = default;
  };

  /// Within one scene `a` comes before `b` in the order of results.
  struct Pair {
    Member a, b;  ///< Between two scenes, `a` is in the one that was asked.
    /// Whether both name the same bodies in the same order.
    friend bool operator==(const Pair&, const Pair&) = default;
  };

  /// A pair, and how far apart it is.
  struct PairDistance : Pair {
    Separation separation;  ///< Between the padded surfaces; 0 if they meet.
  };
  /// A body, and how far it is from a shape.
  struct MemberDistance : Member {
    Separation separation;  ///< From the given shape, `a`, to the body, `b`.
  };
  /// A pair, and where it touches.
  struct PairContacts : Pair {
    std::vector<Contact> contacts;  ///< Never empty.
  };
  /// A body, and where a shape touches it.
  struct MemberContacts : Member {
    std::vector<Contact> contacts;  ///< The given shape is `a`, and the body `b`.
  };
  /// A body, and where a ray meets it.
  struct MemberHit : Member {
    RayHit hit;  ///< On the shape itself, without its padding.
  };
  /// A body, and when a moving shape meets it.
  struct MemberImpact : Member {
    Impact impact;  ///< The given shape is `a`, and the body `b`.
  };

  /// Says whether to keep a pair. Callbacks run only on the thread that called the query, perhaps
  /// more than once, and an edit of the scene from one throws `Error`. What they throw passes
  /// through.
  using PairFilter = std::function<bool(const Member& a, const Member& b)>;
  /// Says whether to keep a body, on the same terms.
  using MemberFilter = std::function<bool(const Member&)>;

  /// The bodies that a box, a shape or a ray is tested against. By default, all.
  struct Selection {
    /// A mask alone converts to one.
    Selection(std::uint32_t groups = all_groups, MemberFilter callback = {})
        : mask(groups), filter(std::move(callback)) {}
    /// So does a filter alone.
    template <std::predicate<const Member&> Filter>
    Selection(Filter callback) : Selection(all_groups, std::move(callback)) {}
    /// A length given in its place would be read as a mask.
    template <std::floating_point Length>
    Selection(Length) = delete;

    std::uint32_t mask;   ///< Unless this is `all_groups`, a body's group must have a bit in it.
    MemberFilter filter;  ///< Unless this is empty, it must keep the body too.
  };

  /// The cut-off that drops nothing.
  static constexpr double no_cutoff = std::numeric_limits<double>::infinity();

  Scene();  ///< An empty scene.
  Scene(const Scene& other);
  Scene(Scene&& other) noexcept;  ///< Leaves `other` empty.
  Scene& operator=(Scene other) noexcept;
  ~Scene();

  // Edits. None searches: the next query brings the trees up to date.

  /// Adds a body, which shares the shape's data.
  Handle add(const Shape& shape, const Pose& pose, const SceneBodyOptions& options = {});
  /// Removes a body, and forgets the ignored pairs that it was in.
  void remove(Handle body);
  /// Puts a body at a pose in the world. It is a jump: nothing is swept.
  void move(Handle body, const Pose& pose);
  /// Gives each body its pose, and its padding unless there are none.
  void move_all(std::span<const Handle> bodies, std::span<const Pose> poses,
                std::span<const double> paddings = {});
  /// Replaces a body's shape, and keeps all else.
  void set_shape(Handle body, const Shape& shape);
  /// Changes `SceneBodyOptions::padding`.
  void set_padding(Handle body, double padding);
  /// Changes `SceneBodyOptions::is_static`.
  void set_static(Handle body, bool is_static);
  /// Changes `SceneBodyOptions::group` and `mask`.
  void set_groups(Handle body, std::uint32_t group, std::uint32_t mask);
  /// Drops a pair from this scene's pairs, or with `false` restores it.
  void ignore_pair(Handle a, Handle b, bool is_ignored = true);
  /// Asked about each pair that passes the other filters and is near enough to matter.
  void set_pair_filter(PairFilter filter);
  /// Whether two static bodies are a pair. At first they are not.
  void set_static_pairs(bool are_paired);

  /// The number of bodies.
  std::size_t size() const;
  /// Whether there is no body.
  bool empty() const { return size() == 0; }
  /// Whether the handle names a body of this scene. It does not throw.
  bool contains(Handle body) const;
  /// Every body, in the order of results.
  std::vector<Member> members() const;
  /// A body's shape, which shares its data.
  Shape shape(Handle body) const;
  /// A body's pose. It converts to `Pose`.
  StoredPose pose(Handle body) const;
  /// A body's options, as they are now.
  SceneBodyOptions options(Handle body) const;
  /// Whether `ignore_pair` has dropped the pair, in either order.
  bool is_ignored(Handle a, Handle b) const;
  /// What `set_pair_filter` was last given.
  const PairFilter& pair_filter() const;
  /// Holds the padded body, with a little to spare. All of space, if it has a half-space.
  Aabb3 bounds(Handle body) const;

  // The pairs of this scene that pass its filters.

  /// Those whose bounds overlap; the shapes are not tested. A half-space stands for its own bounds.
  std::vector<Pair> overlapping_pairs() const;
  /// Puts those whose bounds overlap into a list whose memory is reused.
  void overlapping_pairs(std::vector<Pair>& pairs) const;
  /// Stops at the first collision.
  bool any_collision() const;
  /// Those whose padded shapes meet.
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
  /// Whether the shape meets a body. It stops at the first.
  bool any_collision(ShapeRef shape, const Pose& pose, const Selection& among = {}) const;
  /// Those that the shape meets.
  std::vector<Member> colliding_bodies(ShapeRef shape, const Pose& pose,
                                       const Selection& among = {}) const;
  /// Those at most `limit` from the shape.
  std::vector<MemberDistance> bodies_within(ShapeRef shape, const Pose& pose, double limit,
                                            const Selection& among = {}) const;
  /// The nearest body, unless there is none within `cutoff`.
  std::optional<MemberDistance> least_distance(ShapeRef shape, const Pose& pose,
                                               double cutoff = no_cutoff,
                                               const Selection& among = {}) const;
  /// Those that have a contact with the shape.
  std::vector<MemberContacts> contacts(ShapeRef shape, const Pose& pose,
                                       const ContactOptions& options = {},
                                       const Selection& among = {}) const;
  /// The first hit along the ray. Of bodies hit at one distance, the first in order.
  std::optional<MemberHit> cast_ray(const Ray& ray, const Selection& among = {}) const;

  // A moving shape against the bodies, which rest. A body's padding adds to the clearance.

  /// Whether the shape's distance from every body exceeds `clearance` all the way.
  bool stays_clear(ShapeRef shape, const Motion& motion, double clearance = 0,
                   const Selection& among = {}) const;
  /// The first impact, with its distance to the padded body. Of bodies hit at one time, the first
  /// in order.
  std::optional<MemberImpact> time_of_impact(ShapeRef shape, const Motion& motion,
                                             const ImpactOptions& options = {},
                                             const Selection& among = {}) const;

 private:
  const detail::SceneData& data() const;
  detail::BodyTable& edited();

  std::unique_ptr<detail::SceneData> data_;  // Null until the first edit.
};

}  // namespace graze

/// Handles can be the keys of an unordered map.
template <>
struct std::hash<graze::Scene::Handle> {
  /// Bodies that are held at the same time never share one.
  std::size_t operator()(graze::Scene::Handle body) const noexcept { return body.index(); }
};
