#include "graze/ompl.hpp"

#include <gtest/gtest.h>
#include <ompl/base/ScopedState.h>
#include <ompl/base/spaces/SO2StateSpace.h>
#include <ompl/base/spaces/SO3StateSpace.h>

#include "support/errors.hpp"
#include "support/poses.hpp"

namespace graze::test {
namespace {

namespace ob = ompl::base;

/// A rod that turns about z, and a wire that it meets at a quarter turn.
RobotChecker rod_and_wire() {
  Scene scene;
  scene.add(Cylinder(1e-4, 1), moved_to({0, 0.9, 0}));
  const Robot rod({.links = {{"base"}, {"rod", {{Box(1, 1e-4, 0.1), moved_to({0.5, 0, 0})}}}},
                   .joints = {{"turn", RobotJointType::continuous, "base", "rod"}}});
  return RobotChecker(rod, scene);
}

ob::ScopedState<> state_at(const ob::SpaceInformationPtr& space, double angle) {
  ob::ScopedState<> state(space);
  state[0] = angle;
  return state;
}

TEST(Ompl, AMotionCannotStepOverAWire) {
  const ob::SpaceInformationPtr space = make_ompl_space(rod_and_wire());
  const auto from = state_at(space, 0), to = state_at(space, 3);
  EXPECT_TRUE(space->isValid(to.get()));
  EXPECT_FALSE(space->isValid(state_at(space, M_PI / 2).get()));
  EXPECT_FALSE(space->isValid(state_at(space, 4).get()));
  EXPECT_NEAR(space->getStateValidityChecker()->clearance(from.get()), 0.9 - 1.5e-4, 1e-9);
  EXPECT_FALSE(space->checkMotion(from.get(), to.get()));

  ob::ScopedState<> last(space);
  std::pair<ob::State*, double> last_valid{last.get(), 0};
  EXPECT_FALSE(space->checkMotion(from.get(), to.get(), last_valid));
  EXPECT_NEAR(last[0], 1.5, 0.06);
  EXPECT_DOUBLE_EQ(last[0], 3 * last_valid.second);
  EXPECT_TRUE(space->checkMotion(from.get(), last.get()));
}

TEST(Ompl, AnAngleOfSo2GoesTheShortWayRound) {
  const auto space = std::make_shared<ob::SpaceInformation>(std::make_shared<ob::SO2StateSpace>());
  const OmplMotionValidator validator(space, rod_and_wire());
  EXPECT_TRUE(validator.checkMotion(state_at(space, 2).get(), state_at(space, -2).get()));
  EXPECT_FALSE(validator.checkMotion(state_at(space, 2).get(), state_at(space, -1).get()));
}

TEST(Ompl, ASpaceWhoseEdgesAreNotStraightIsRefused) {
  const auto space = std::make_shared<ob::SpaceInformation>(std::make_shared<ob::SO3StateSpace>());
  EXPECT_THAT([&] { OmplMotionValidator(space, rod_and_wire()); },
              throws_error(ErrorCode::unsupported, "SO3"));
}

}  // namespace
}  // namespace graze::test
