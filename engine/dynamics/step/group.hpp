#pragma once

// A group is the awake bodies that may touch or are joined within one step. It takes the substeps
// that its own motion needs, and writes only to its own bodies, pairs and joints.
//
// A substep of length h is RATTLE, extended to contacts. Its first half finds the mean velocity
// that leaves nothing overlapped or torn at the end. The bodies then move, and contacts are found
// where they really are. Its second half finds the velocity that suits those. See also
// docs/methods/simulation.md.

#include <atomic>

#include "base/buckets.hpp"
#include "base/parallel.hpp"
#include "dynamics/contact/contact_rows.hpp"
#include "dynamics/joint/articulation.hpp"
#include "dynamics/joint/energy_ledger.hpp"
#include "dynamics/joint/loops.hpp"
#include "dynamics/simulation.hpp"
#include "dynamics/step/pair_run.hpp"

namespace graze::detail {

/// Indices into the world's bodies, pairs and joints.
struct Group {
  std::span<const std::uint32_t> bodies, pairs, joints;
};

class GroupStepper {
 public:
  /// One that `is_alone` may list new pairs, since no other is running.
  GroupStepper(Simulation& world, double step, bool is_alone);
  GroupStepper(const GroupStepper&) = delete;
  GroupStepper& operator=(const GroupStepper&) = delete;
  ~GroupStepper();

  /// Takes the group from its bodies' `clock` to the end of the step. It stops short if a body
  /// needs more `padding`, which it is given, or if a pair `wakes_sleeper`.
  void run(const Group& group);

 private:
  // loading.cpp
  void load(const Group& group);
  void load_own_bodies(const Group& group);
  void load_joints(const Group& group);
  std::uint32_t slot_of(std::uint32_t body);
  [[gnu::noinline]] std::uint32_t add_body(std::uint32_t body);
  void load(BodyPair& pair);
  bool list_new_pairs();
  void save(const Group& group);

  std::span<SolverBody> own_bodies() { return std::span(bodies_).first(own_count_); }
  std::span<JointRows> own_joints() { return std::span(joints_).first(own_joint_count_); }
  bool is_heap() const { return own_count_ > tuning::small_island; }
  /// A heap that is being jolted has its joints eased together anyway.
  double joint_turn() const {
    return is_heap() && is_rough_ ? tuning::boldness * tuning::turn : tuning::turn;
  }
  bool is_unsolved(double duration) const {
    return problem_.outcome().error * duration > tuning::harmless;
  }
  ContactRows rows_of(BodyPair& pair) { return {pair, bodies_}; }

  // These call `visit` on any threads, so it may change only what it is given.
  template <class Visit>
  void share_visits(std::size_t count, const Visit& visit) const;
  template <class Items, class Visit>
  void for_each(Items&& items, const Visit& visit) const;
  /// Passes the pair's bodies as well, and lists in `due_` those for which it returns true.
  template <class Visit>
  void find_due(const PairRun& pairs, const Visit& visit, bool reads_points = false);
  /// The same for each of `due_`, with nothing to return.
  template <class Visit>
  void search_due(const Visit& visit);

  // planning.cpp
  /// Chooses a duration up to `most` from the bodies' `mean`, and finds the contacts for it.
  double plan(double most);
  /// The first of the equal parts of what is left that are no longer than `most`.
  double part_of_rest(double most) const {
    return left_ / std::clamp(std::ceil(left_ / most - 1e-6), 1.0, 0x1p50);
  }
  void prepare_points(double duration);
  double find_distances(double duration, double most, bool is_first);
  double swinging_time(double duration);
  double joints_time(double duration);
  void restrain(double duration);
  void place_next(double duration);
  bool stays_listed();
  void list_close_pairs();
  void smooth_seams();
  bool stays_covered(double duration, bool may_miss);
  bool misses_little(double duration);
  bool ends_apart(double duration);

  // flight.cpp
  bool can_fly();
  /// As `substep`. If that is needed instead, it ends the flight and returns 0.
  double fly();
  void end_flight();
  double find_flight_path(double duration);
  bool stays_clear(double duration);

  // coasting.cpp
  void expect_trend(double duration);
  double approach_dead_centre(double duration);
  bool can_coast(double duration);
  void coast(double duration);

  // impacts.cpp
  double bounce_speed(const BodyPair& pair) const;
  bool strike(double duration);
  void solve_impact(double duration, bool rebounds);
  double time_to_strike(double duration);

  // attempts.cpp
  double begin_attempt(double most);
  double energy_of(Velocity SolverBody::*velocity);
  double mean_energy() { return energy_of(&SolverBody::mean); }
  bool is_jolted(double duration);
  bool tighten_joints(double duration);
  bool joints_went_as_expected(double duration, int attempt);
  double find_path(double duration);
  void give_up(double duration, bool is_tauter);

  // substep.cpp
  /// Returns the time that passed, which is 0 for an impact or a pause.
  double substep();
  void find_tension();
  void weigh(double duration);
  void begin_first_half(double duration);
  double widest_joint_gap();
  double closing_share();
  bool solve_positions(double duration);
  Kick choose_kick(double duration);
  void move(double duration);
  void follow_bodies(double duration);
  bool pauses_for_sleeper(BodyPair& pair);
  void store_contacts(const PairRun& pairs);
  bool breaks_joint(double duration);

  // second_half.cpp
  void begin_second_half(double duration);
  void tame_velocities(double duration);
  void solve_velocities(double duration);

  // easing.cpp
  void ease(double duration);
  void follow_glances(double duration);
  bool needs_easing(BodyPair& pair);
  bool needs_easing(const JointRows& joint, bool ends_step) const;
  bool needs_easing(bool ends_step);
  bool narrow_easing(bool ends_step);
  void solve_easing(double duration);
  void displace();

  Simulation& world_;
  double step_;
  Point gravity_;
  bool is_alone_;
  bool is_shared_ = has_more_threads();
  double left_ = 0;           // Of the step.
  double last_duration_ = 0;  // Of a substep.
  double unseen_energy_ = 0;  // It would lift the bodies by no more than `tuning::near`.
  double work_ = 0;
  double hurried_duration_ = 0;   // Once the work has run out: that of every substep.
  std::size_t impacts_left_ = 0;  // Before time must pass again.
  bool is_paused_ = false;
  bool may_leap_ = false;  // Nothing bounces, and gravity is the only force from outside.
  std::optional<bool>
      is_tree_;  // Whether the `articulation_` could be arranged, once that is asked.
  bool is_in_flight_ = false;
  bool is_at_dead_centre_ = false;
  bool is_passive_ = false;  // Its first half asks for nothing that would take work.
  bool is_rough_ = false;    // The substep had a jolt, or no attempt at it went as planned.

  std::vector<SolverBody> bodies_;  // The group's own come first.
  std::size_t own_count_ = 0;
  std::vector<Velocity> free_velocities_;  // Before the second half.
  std::vector<std::uint32_t> slots_;       // By the world's index.
  PairRun pairs_{false}, close_{true},
      due_{true};  // All, those with points, and those to be searched.
  /// What saves going through all the pairs themselves.
  struct Note {
    std::uint32_t slot_a, slot_b;
    bool has_points;
  };
  std::vector<Note> notes_;                                           // Of each of `pairs_`.
  std::atomic<bool> has_fresh_points_ = false, has_glanced_ = false;  // Some pair has.
  PairRun halved_pairs_{true};                // Those of `close_` that have a second half,
  std::vector<JointRows*> halved_joints_;     // and the joints that do.
  std::vector<const BodyPair*> carriers_;     // Those with points that could be on a floor,
  std::vector<std::uint32_t> carried_slots_;  // and both slots of each.
  Buckets carriers_by_slot_;
  std::vector<double> costs_;  // Of each pair's search, or 0 if none is due.
  double due_cost_ = 0;
  bool has_bouncy_pair_ = false, has_mesh_ = false, has_sleeper_ = false;
  bool has_rope_ = false;  // A distance joint.
  bool has_hook_ = false;  // A contact might pull on a body.
  std::vector<const Joint*> loaded_joints_;
  std::vector<JointRows> joints_;  // Those that are only followed come last.
  std::size_t own_joint_count_ = 0;
  std::vector<int> hops_;  // By slot: how many links away from where easing is needed.
  std::vector<std::array<std::uint32_t, 2>> links_;
  Loops loops_;
  EnergyLedger ledger_;
  Articulation articulation_;
  Problem problem_;
};

// Handing out a task takes about as long as this much work, in the units of `tuning::work_of_step`,
inline constexpr double task_cost = 128;
// or as a visit to so many bodies, joints or pairs.
inline constexpr std::size_t task_visits = 256;

template <class Visit>
void GroupStepper::share_visits(std::size_t count, const Visit& visit) const {
  // Without meshes to search, moving the data between cores would cost more than it gains.
  const bool is_worth_it = is_shared_ && has_mesh_;
  for_each_range(count, is_worth_it ? std::max(task_visits, count / 4 + 1) : count, visit);
}

template <class Items, class Visit>
void GroupStepper::for_each(Items&& items, const Visit& visit) const {
  share_visits(items.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i != end; ++i) visit(items[i]);
  });
}

template <class Visit>
void GroupStepper::find_due(const PairRun& pairs, const Visit& visit, bool reads_points) {
  costs_.resize(pairs.size());
  share_visits(pairs.size(), [&](std::size_t begin, std::size_t end) {
    for (BodyPair* pair : pairs.part(begin, end, reads_points)) {
      const bool is_due = visit(*pair, bodies_[pair->slot_a], bodies_[pair->slot_b]);
      costs_[begin++] = is_due ? pair->search_cost : 0;
    }
  });
  due_.clear();
  due_cost_ = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (costs_[i] == 0) continue;
    due_.push_back(pairs[i]);
    due_cost_ += costs_[i];
  }
}

template <class Visit>
void GroupStepper::search_due(const Visit& visit) {
  work_ += due_cost_;
  const std::size_t count = due_.size();
  const auto grain =
      static_cast<std::size_t>(1 + task_cost * static_cast<double>(count) / (due_cost_ + 1));
  for_each_range(count, is_shared_ ? grain : count, [&](std::size_t begin, std::size_t end) {
    for (BodyPair* pair : due_.part(begin, end)) {
      visit(*pair, bodies_[pair->slot_a], bodies_[pair->slot_b]);
      notes_[pair->note].has_points = !pair->points.empty();
      if (pair->has_glanced) has_glanced_.store(true, std::memory_order_relaxed);
      if (pair->is_fresh) has_fresh_points_.store(true, std::memory_order_relaxed);
    }
  });
}

}  // namespace graze::detail
