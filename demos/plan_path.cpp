// Picks up a block and plans its way past a thin post, with OMPL's RRT-Connect:
// demo_plan_path data/arm > path.csv. `graze robot path` can then show the arm's motion.

#include <ompl/geometric/SimpleSetup.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <filesystem>
#include <graze/io.hpp>
#include <graze/ompl.hpp>
#include <iostream>

using graze::Configuration;

std::vector<Configuration> plan(const graze::RobotChecker& checker, const Configuration& from,
                                const Configuration& to) {
  const ompl::base::SpaceInformationPtr space = graze::make_ompl_space(checker);
  ompl::base::ScopedState<> start(space), goal(space);
  start = from;
  goal = to;
  ompl::geometric::SimpleSetup setup(space);
  setup.setStartAndGoalStates(start, goal);
  setup.setPlanner(std::make_shared<ompl::geometric::RRTConnect>(space));
  if (setup.solve(30.0) != ompl::base::PlannerStatus::EXACT_SOLUTION)
    throw std::runtime_error("no path was found");
  setup.getPathSimplifier()->reduceVertices(setup.getSolutionPath());

  std::vector<Configuration> path;
  for (const ompl::base::State* state : setup.getSolutionPath().getStates())
    space->getStateSpace()->copyToReals(path.emplace_back(), state);
  return path;
}

void run(const std::filesystem::path& folder) {
  const graze::Robot arm = graze::load_robot(folder / "arm.urdf", {.srdf = folder / "arm.srdf"});
  const graze::Scene cell = graze::make_scene(graze::load_scene(folder / "cell.json"));
  const Configuration pick = arm.named_pose("pick"), place = arm.named_pose("place");

  // The gripper stays as it is at the pick, and the block, whose id is 1, rests on the table.
  graze::RobotChecker checker(arm, cell, {.group = "arm", .posture = pick});
  const Configuration from = checker.group_configuration(pick);
  for (const graze::Scene::Member& body : cell.members()) {
    if (body.id == 1) checker.attach(body.handle, "tool", from);
  }

  const std::vector<Configuration> path = plan(checker, from, checker.group_configuration(place));
  std::cout.precision(17);
  const auto after = [&](std::size_t i) { return i + 1 < pick.size() ? ',' : '\n'; };
  for (std::size_t i = 0; i < pick.size(); ++i) std::cout << arm.variables()[i].name << after(i);
  for (std::size_t row = 0; row < path.size(); ++row) {
    if (row > 0 && checker.first_block(path[row - 1], path[row]))
      throw std::runtime_error("the path is blocked");
    const Configuration whole = checker.whole_configuration(path[row]);
    for (std::size_t i = 0; i < whole.size(); ++i) std::cout << whole[i] << after(i);
  }
}

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("give the folder that holds arm.urdf");
  ompl::msg::setLogLevel(ompl::msg::LOG_WARN);
  run(argv[1]);
} catch (const std::exception& error) {
  std::cerr << "demo_plan_path: " << error.what() << '\n';
  return 1;
}
