#pragma once

// A `RobotChecker` as OMPL's state checker and motion validator. Graze itself does not need OMPL:
// a program that includes this header links it. docs/planning.md is the guide.

#include <ompl/base/MotionValidator.h>
#include <ompl/base/SpaceInformation.h>
#include <ompl/base/StateValidityChecker.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/base/spaces/SE2StateSpace.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <numbers>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "graze/error.hpp"
#include "graze/robot_checker.hpp"

namespace graze {

namespace detail {

/// A checker, and the numbers of OMPL's states as its configurations.
class OmplBridge {
 public:
  OmplBridge(const ompl::base::SpaceInformation& information, const RobotChecker& given)
      : checker(given), space_(information.getStateSpace().get()) {
    list_values(*space_);
    if (wraps_.size() != checker.variables().size()) {
      throw Error(ErrorCode::invalid_argument,
                  "the state space has " + std::to_string(wraps_.size()) + " values for " +
                      std::to_string(checker.variables().size()) + " variables");
    }
  }

  Configuration values(const ompl::base::State* state) const {
    Configuration numbers(wraps_.size());
    for (unsigned i = 0; i < numbers.size(); ++i)
      numbers[i] = *space_->getValueAddressAtIndex(state, i);
    return numbers;
  }

  /// OMPL takes an angle of SO(2) the short way round.
  Configuration values_after(const Configuration& from, const ompl::base::State* state) const {
    Configuration to = values(state);
    for (std::size_t i = 0; i < to.size(); ++i) {
      if (wraps_[i] && std::abs(to[i] - from[i]) > std::numbers::pi)
        to[i] -= std::copysign(2 * std::numbers::pi, to[i] - from[i]);
    }
    return to;
  }

  RobotChecker checker;

 private:
  /// In any other space, an edge is not the straight one that the checker proves.
  void list_values(const ompl::base::StateSpace& space) {
    using namespace ompl::base;
    const int type = space.getType();
    if (type == STATE_SPACE_REAL_VECTOR || type == STATE_SPACE_SO2) {
      wraps_.insert(wraps_.end(), space.getDimension(), type == STATE_SPACE_SO2);
    } else if (const auto* compound = dynamic_cast<const CompoundStateSpace*>(&space);
               compound != nullptr && (typeid(space) == typeid(CompoundStateSpace) ||
                                       typeid(space) == typeid(SE2StateSpace))) {
      for (const StateSpacePtr& part : compound->getSubspaces()) list_values(*part);
    } else {
      throw Error(ErrorCode::unsupported, "the state space " + space.getName() +
                                              " is not made of real vectors and SO(2) alone");
    }
  }

  const ompl::base::StateSpace* space_;
  std::vector<bool> wraps_;
};

}  // namespace detail

/// A state is valid if it is within the space's bounds, and free. Several threads may use it.
class OmplStateChecker : public ompl::base::StateValidityChecker {
 public:
  /// Takes a copy of the checker. The space is made of real vectors and SO(2), and its values are
  /// the checker's variables in order. Throws `Error` for any other.
  OmplStateChecker(const ompl::base::SpaceInformationPtr& information, const RobotChecker& checker)
      : StateValidityChecker(information), bridge_(*information, checker) {
    specs_.clearanceComputationType = ompl::base::StateValidityCheckerSpecs::EXACT;
  }

  /// As `RobotChecker::is_free`.
  bool isValid(const ompl::base::State* state) const override {
    return si_->satisfiesBounds(state) && bridge_.checker.is_free(bridge_.values(state));
  }

  /// The least signed distance of any pair, or infinity if there is none.
  double clearance(const ompl::base::State* state) const override {
    const Configuration values = bridge_.values(state);
    double least = std::numeric_limits<double>::infinity();
    for (const double limit : {bridge_.checker.robot().reach() / 16, least}) {
      for (const RobotDistance& pair : bridge_.checker.distances(values, limit))
        least = std::min(least, pair.separation.distance);
      if (least <= limit) break;
    }
    return least;
  }

 private:
  detail::OmplBridge bridge_;
};

/// A motion is valid if it ends within the space's bounds, and is proved free all the way. It has
/// no resolution to choose. Several threads may use it.
class OmplMotionValidator : public ompl::base::MotionValidator {
 public:
  /// On the same terms as an `OmplStateChecker`.
  OmplMotionValidator(const ompl::base::SpaceInformationPtr& information,
                      const RobotChecker& checker)
      : MotionValidator(information), bridge_(*information, checker) {}

  /// As `RobotChecker::is_free`.
  bool checkMotion(const ompl::base::State* from, const ompl::base::State* to) const override {
    const Configuration start = bridge_.values(from);
    return counted(si_->satisfiesBounds(to) &&
                   bridge_.checker.is_free(start, bridge_.values_after(start, to)));
  }

  /// For a motion that is not valid, `last_valid` gets a fraction up to which it is, and unless its
  /// pointer is null, the state there. That is a little before the block, so that a planner can go
  /// on from it.
  bool checkMotion(const ompl::base::State* from, const ompl::base::State* to,
                   std::pair<ompl::base::State*, double>& last_valid) const override {
    const Configuration start = bridge_.values(from);
    const auto block = bridge_.checker.first_block(start, bridge_.values_after(start, to));
    const bool is_in_bounds = si_->satisfiesBounds(to);
    if (!block && is_in_bounds) return counted(true);
    last_valid.second = is_in_bounds ? 0.95 * block->fraction : 0;
    if (last_valid.first != nullptr)
      si_->getStateSpace()->interpolate(from, to, last_valid.second, last_valid.first);
    return counted(false);
  }

 private:
  bool counted(bool is_valid) const {
    std::atomic_ref(is_valid ? valid_ : invalid_).fetch_add(1, std::memory_order_relaxed);
    return is_valid;
  }

  detail::OmplBridge bridge_;
};

/// What an OMPL planner needs, ready for use: a real vector for the checker's variables, within
/// their limits, and both of the classes above. An angle that has no limit gets half a turn either
/// way, and a length that has none gets `travel`, which must then be above 0.
inline ompl::base::SpaceInformationPtr make_ompl_space(const RobotChecker& checker,
                                                       double travel = 0) {
  const auto space = std::make_shared<ompl::base::RealVectorStateSpace>();
  for (const RobotVariable& variable : checker.variables()) {
    const double open = variable.is_angle ? std::numbers::pi : travel;
    if (!std::isfinite(variable.upper - variable.lower) && !(open > 0 && std::isfinite(open))) {
      throw Error(ErrorCode::invalid_argument,
                  variable.name + " has no limit, so the space needs a travel");
    }
    space->addDimension(
        variable.name,
        std::isfinite(variable.lower) ? variable.lower : std::min(variable.upper, 0.0) - open,
        std::isfinite(variable.upper) ? variable.upper : std::max(variable.lower, 0.0) + open);
  }
  auto information = std::make_shared<ompl::base::SpaceInformation>(space);
  information->setStateValidityChecker(std::make_shared<OmplStateChecker>(information, checker));
  information->setMotionValidator(std::make_shared<OmplMotionValidator>(information, checker));
  information->setup();
  return information;
}

}  // namespace graze
