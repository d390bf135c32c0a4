#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

#include "commands.hpp"
#include "common/json.hpp"
#include "common/numbers.hpp"
#include "common/options.hpp"
#include "common/output.hpp"
#include "common/output_file.hpp"
#include "common/progress.hpp"
#include "common/text.hpp"
#include "graze/error.hpp"
#include "simulate/replay.hpp"
#include "simulate/scene_run.hpp"

namespace graze::cli {
namespace {

constexpr const char* simulate_notes = R"(
The scene file gives the bodies, their joints, gravity and the time step. Meshes are used as
they are, however concave. The motion is the same on any number of threads. A run that fails
or is interrupted leaves earlier output files as they were.

Examples:
  graze simulate data/scenes/bowl.json --html bowl.html
  graze simulate data/scenes/gears.json --seconds 2.5 --trajectory gears.jsonl
  graze simulate data/scenes/stack.json --threads 1 --json)";

struct SimulateOptions {
  std::string scene_path, trajectory_path, html_path;
  double seconds = 10;
  bool json = false;
};

double parse_duration(const std::string& text) {
  const double seconds = parse_number(text);
  if (seconds >= 0) return seconds;
  throw Error(ErrorCode::invalid_argument, "expected a time of at least 0, not '" + text + "'");
}

std::size_t count_steps(double seconds, double time_step) {
  constexpr double most_steps = 1e15;
  const double steps = std::max(std::round(seconds / time_step), seconds > 0 ? 1.0 : 0.0);
  if (steps <= most_steps) return static_cast<std::size_t>(steps);
  throw Error(ErrorCode::invalid_argument,
              fmt::format("--seconds: {} s is more than {:g} steps of {} s", seconds, most_steps,
                          time_step));
}

Json pose_json(const Pose& pose) {
  const Eigen::Quaterniond turn = Eigen::Quaterniond(pose.linear()).normalized();
  return {{"position", json_of(pose.translation())},
          {"quaternion", {turn.w(), turn.x(), turn.y(), turn.z()}}};
}

std::string trajectory_line(const SceneRun& run) {
  Json poses = Json::array();
  for (const World::Handle body : run.bodies()) poses.push_back(pose_json(run.world().pose(body)));
  Json line{{"time", run.time()}, {"poses", std::move(poses)}};
  for (std::size_t i = 0; i < run.scene().joints.size(); ++i) {
    const std::optional<JointState> state = run.joint_state(i);
    const bool is_known = state && has_position(run.scene().joints[i].options.type);
    line["joints"].push_back(is_known ? Json(state->position) : Json());
  }
  for (const ContactEvent& event : run.world().events()) {
    const bool is_first = run.scene().bodies[event.a.index()].options.is_sensor;
    if (!is_first && !run.scene().bodies[event.b.index()].options.is_sensor) continue;
    line["sensed"].push_back({{"sensor", (is_first ? event.a : event.b).index()},
                              {"body", (is_first ? event.b : event.a).index()},
                              {"inside", event.type == ContactEvent::Type::begin}});
  }
  return json_text(line) + '\n';
}

Json joint_json(const SceneRun& run, std::size_t joint) {
  const std::optional<JointState> state = run.joint_state(joint);
  const JointState exerted = state.value_or(JointState{});
  Json entry{{"name", run.scene().name_of_joint(joint)},
             {"force", json_of(exerted.force)},
             {"torque", json_of(exerted.torque)}};
  if (state && has_position(run.scene().joints[joint].options.type)) {
    entry["position"] = state->position;
    entry["velocity"] = state->velocity;
  }
  if (const auto& broken = run.breaks()[joint]) {
    entry["broken"] = {{"time", run.scene().time_step * broken->step},
                       {"force", json_of(broken->load.force)},
                       {"torque", json_of(broken->load.torque)}};
  }
  return entry;
}

Json run_json(const SceneRun& run) {
  const World& world = run.world();
  Json bodies = Json::array();
  for (std::size_t i = 0; i < run.bodies().size(); ++i) {
    const World::Handle body = run.bodies()[i];
    bodies.push_back({{"name", run.scene().name_of(i)},
                      {"pose", pose_json(world.pose(body))},
                      {"velocity", json_of(world.velocity(body))},
                      {"angular_velocity", json_of(world.angular_velocity(body))},
                      {"asleep", world.is_asleep(body)}});
  }
  Json joints = Json::array();
  for (std::size_t i = 0; i < run.scene().joints.size(); ++i) joints.push_back(joint_json(run, i));
  return {{"steps", run.steps()},
          {"step_seconds", run.mean_step_seconds()},
          {"time", run.time()},
          {"bodies", std::move(bodies)},
          {"joints", std::move(joints)}};
}

void print_final_motion(const World& world, std::vector<World::Handle> bodies) {
  std::erase_if(bodies, [&](World::Handle body) { return world.type(body) != BodyType::dynamic; });
  if (bodies.empty()) return;
  if (std::ranges::all_of(bodies, [&](World::Handle body) { return world.is_asleep(body); })) {
    print_line("At the end every dynamic body is asleep.");
    return;
  }
  const auto speed = [&](World::Handle body) { return world.velocity(body).stableNorm(); };
  const World::Handle fastest = std::ranges::max(bodies, {}, speed);
  print_line("At the end the greatest speed is {:.3g}, that of {}.", speed(fastest),
             world.name(fastest));
}

void print_breaks(const SceneRun& run) {
  std::vector<SceneRun::Break> breaks;
  for (const auto& broken : run.breaks()) {
    if (broken) breaks.push_back(*broken);
  }
  std::ranges::stable_sort(breaks, {}, &SceneRun::Break::step);
  constexpr std::size_t most_listed = 10;
  for (std::size_t i = 0; i < std::min(breaks.size(), most_listed); ++i) {
    const auto& [step, load] = breaks[i];
    print_line("At {:.6g} s the joint {} broke, under a force of {:.3g} and a torque of {:.3g}.",
               run.scene().time_step * step, load.name, load.force.stableNorm(),
               load.torque.stableNorm());
  }
  if (breaks.size() > most_listed) {
    print_line("In all {} broke; --json lists them.", format_count(breaks.size(), "joint"));
  }
}

void print_run(const SceneRun& run) {
  print_line("{}: {}\n", printable(run.path()), run.census());
  print_line("Simulated {:.6g} s in {}.", run.time(), format_count(run.steps(), "step"));
  if (run.steps() > 0) {
    print_line("A step took {}, and all of them {}.", format_seconds(run.mean_step_seconds()),
               format_seconds(run.mean_step_seconds() * run.steps()));
  }
  print_breaks(run);
  print_final_motion(run.world(), run.bodies());
}

void step_and_record(SceneRun& run, const SimulateOptions& options) {
  const std::size_t steps = count_steps(options.seconds, run.scene().time_step);
  // Both are opened now, so that a file that cannot be written costs no run.
  std::optional<OutputFile> trajectory, page;
  std::optional<Replay> replay;
  if (!options.trajectory_path.empty()) trajectory.emplace(options.trajectory_path);
  if (!options.html_path.empty()) {
    page.emplace(options.html_path);
    replay.emplace(run, steps);
  }
  for (Progress progress("Stepping", steps); run.steps() < steps; progress.advance()) {
    run.step();
    if (trajectory) trajectory->write(trajectory_line(run));
    if (replay) replay->record();
  }
  if (page) {
    page->write(replay->page());
    page->commit();
  }
  if (trajectory) trajectory->commit();
}

int run_simulate(const SimulateOptions& options) {
  SceneRun run(options.scene_path, load_scene(options.scene_path));
  std::vector<std::string> inputs(run.scene().mesh_paths.begin(), run.scene().mesh_paths.end());
  inputs.push_back(options.scene_path);
  check_output_paths({options.trajectory_path, options.html_path}, inputs);
  step_and_record(run, options);
  if (options.json) {
    print_json(run_json(run));
  } else {
    print_run(run);
  }
  return 0;
}

}  // namespace

void define_simulate(Command& command) {
  const auto options = std::make_shared<SimulateOptions>();
  command.add_argument("SCENE", options->scene_path, "A scene file, in JSON");
  command.add_option(
      "--seconds", "S", "Simulate this long, to the nearest step (default: 10)",
      [&seconds = options->seconds](const std::string& text) { seconds = parse_duration(text); });
  add_file_option(command, "--trajectory", options->trajectory_path,
                  "Write the poses and joint positions, a line of JSON for each step");
  add_file_option(command, "--html", options->html_path,
                  "Write a 3D replay, which can also show contacts and joints");
  add_json_flag(command, options->json);
  command.set_notes(simulate_notes);
  command.on_run([options] { return run_simulate(*options); });
}

}  // namespace graze::cli
