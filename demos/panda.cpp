// Checks 100,000 random configurations of a robot arm for self-collision and clearance, on its
// full visual meshes: demo_panda FOLDER, where the folder holds chain.json and the meshes.

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <future>
#include <graze/graze.hpp>
#include <graze/io.hpp>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <thread>

#include "robot/work_cell.hpp"

using robot::Configuration;
using robot::Verdict;

constexpr std::size_t configuration_count = 100'000;
constexpr std::size_t confirmed_count = 2000;

struct Arm {
  explicit Arm(const std::filesystem::path& folder) : chain(text_of(folder / "chain.json")) {
    for (const robot::Link& link : chain.links()) {
      const graze::Model model(graze::load_mesh(folder / link.mesh_file));
      triangle_count += model.triangle_count();
      meshes.emplace_back(model);
    }
    ignored = pairs_to_ignore(chain, meshes);
  }

  static std::string text_of(const std::filesystem::path& file) {
    std::ostringstream text;
    if (!(text << std::ifstream(file).rdbuf()))
      throw std::runtime_error("cannot read " + file.string());
    return text.str();
  }

  robot::Chain chain;
  std::vector<graze::Shape> meshes;
  std::vector<robot::LinkPair> ignored;
  std::size_t triangle_count = 0;
};

std::vector<Verdict> check_on_threads(const robot::WorkCell& cell,
                                      const std::vector<Configuration>& configurations,
                                      std::size_t thread_count) {
  std::vector<Verdict> verdicts(configurations.size());
  const auto check_share = [&](std::size_t thread) {
    robot::WorkCell own_cell = cell;
    for (std::size_t i = thread; i < configurations.size(); i += thread_count)
      verdicts[i] = own_cell.check(configurations[i]);
  };
  std::vector<std::future<void>> shares(thread_count);
  for (std::size_t thread = 0; thread < thread_count; ++thread)
    shares[thread] = std::async(std::launch::async, check_share, thread);
  for (std::future<void>& share : shares) share.get();
  return verdicts;
}

/// The same verdict without a scene.
Verdict check_every_pair(const Arm& arm, const std::vector<robot::Obstacle>& obstacles,
                         const Configuration& configuration) {
  std::vector<graze::Pose> poses(arm.meshes.size());
  arm.chain.place_meshes(configuration, poses);
  Verdict verdict = Verdict::free;
  for (std::uint32_t b = 0; b < poses.size(); ++b) {
    for (std::uint32_t a = 0; a < b; ++a) {
      if (std::ranges::count(arm.ignored, robot::LinkPair{a, b}) == 0 &&
          intersects(arm.meshes[a], poses[a], arm.meshes[b], poses[b]))
        return Verdict::self_collision;
    }
    for (const auto& [shape, pose] : obstacles) {
      if (arm.chain.links()[b].parent >= 0 &&
          distance(arm.meshes[b], poses[b], shape, pose).distance <= robot::workshop_clearance)
        verdict = Verdict::too_close;
    }
  }
  return verdict;
}

int run(const std::filesystem::path& folder) {
  const Arm arm(folder);
  const std::vector<robot::Obstacle> obstacles = robot::workshop();
  const robot::WorkCell cell(arm.chain, arm.meshes, arm.ignored, obstacles,
                             robot::workshop_clearance);
  std::cout << arm.meshes.size() << " links with " << arm.triangle_count << " triangles, among "
            << obstacles.size() << " obstacles; " << arm.ignored.size()
            << " pairs of links are ignored\n";

  const auto configurations = arm.chain.random_configurations(configuration_count, 1);
  const std::size_t thread_count = std::max(1U, std::thread::hardware_concurrency());
  const auto start = std::chrono::steady_clock::now();
  const std::vector<Verdict> verdicts = check_on_threads(cell, configurations, thread_count);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  const auto percent = [&](Verdict verdict) {
    return 100.0 * static_cast<double>(std::ranges::count(verdicts, verdict)) / configuration_count;
  };
  std::cout << std::fixed << std::setprecision(2) << configuration_count << " configurations in "
            << seconds.count() << " s on " << thread_count << " thread(s)\n"
            << "  free: " << percent(Verdict::free) << "%\n"
            << "  self-collision: " << percent(Verdict::self_collision) << "%\n"
            << "  within " << robot::workshop_clearance
            << " m of an obstacle: " << percent(Verdict::too_close) << "%\n";

  std::size_t agreed = 0;
  for (std::size_t i = 0; i < confirmed_count; ++i)
    agreed += check_every_pair(arm, obstacles, configurations[i]) == verdicts[i] ? 1 : 0;
  std::cout << "Testing every pair agrees on " << agreed << " of the first " << confirmed_count
            << '\n';
  return agreed == confirmed_count ? 0 : 1;
}

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::runtime_error("give the folder that holds chain.json");
    return run(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << "demo_panda: " << error.what() << '\n';
    return 2;
  }
}
