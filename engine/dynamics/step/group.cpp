#include "dynamics/step/group.hpp"

#include "base/public_types.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// What is left of a step whose work has run out is cut into so many substeps.
constexpr double hurried_substeps = 16;
// However large a group is, its work allows for so many substeps.
constexpr int least_substeps = 256;

// Each thread keeps this memory between steps. Fresh pages would cost a sixth of the time.
thread_local struct {
  std::vector<SolverBody> bodies;
  std::vector<JointRows> joints;
  Articulation articulation;
  Problem problem;
} spare_memory;

}  // namespace

GroupStepper::GroupStepper(Simulation& world, double step, bool is_alone)
    : world_(world),
      step_(step),
      gravity_(to_point(world.options.gravity)),
      is_alone_(is_alone),
      bodies_(std::move(spare_memory.bodies)),
      slots_(world.bodies.size() + 1, no_index),
      joints_(std::move(spare_memory.joints)),
      articulation_(std::move(spare_memory.articulation)),
      problem_(std::exchange(spare_memory.problem, {})) {}

GroupStepper::~GroupStepper() {
  spare_memory = {std::move(bodies_), std::move(joints_), std::move(articulation_),
                  std::move(problem_)};
}

void GroupStepper::run(const Group& group) {
  left_ = step_ - world_.bodies[group.bodies[0]]->clock;
  load(group);
  work_ = hurried_duration_ = 0;
  is_paused_ = is_passive_ = false;
  is_tree_.reset();
  is_in_flight_ = can_fly();
  loops_.find(is_in_flight_ ? std::span<JointRows>() : own_joints(), own_count_);
  if (!is_in_flight_) {
    for (JointRows& joint : own_joints()) joint.begin_rows();
    for (SolverBody& body : own_bodies()) body.is_linked = body.is_jointed && !loops_.empty();
  }
  // Hardly any mechanism is left untouched in a heap that is being jolted.
  ledger_.open(own_bodies(), is_heap() && is_rough_ ? std::span<JointRows>() : own_joints(),
               gravity_);
  // Enough for a blow to pass along a row of all the bodies, and back.
  const std::size_t impacts = 16 + 2 * std::min(own_count_, 4 * tuning::small_island);
  impacts_left_ = impacts;
  for (int count = 0; left_ > 0 && !is_paused_; ++count) {
    if (hurried_duration_ == 0 && work_ > tuning::work_of_step &&
        count > least_substeps + world_.options.substeps)
      hurried_duration_ = left_ / hurried_substeps;
    if (hurried_duration_ > 0) impacts_left_ = 0;
    if (is_in_flight_ && hurried_duration_ > 0) end_flight();
    const bool was_torn =
        !is_in_flight_ && ledger_.is_open() && widest_joint_gap() > tuning::margin;
    const double duration = is_in_flight_ ? fly() : substep();
    if (duration == 0) continue;
    left_ -= duration;
    const bool has_blow = (is_rough_ && close_.size() > 0) || impacts_left_ < impacts;
    ledger_.balance(duration / step_, !has_blow && !was_torn);
    if (!is_in_flight_ && left_ > 0) is_in_flight_ = can_fly();
    last_duration_ = duration;
    impacts_left_ = impacts;
  }
  save(group);
}

}  // namespace graze::detail
