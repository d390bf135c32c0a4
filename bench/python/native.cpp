// Usage: bench_python_native MESH MESH POSES
// Prints the best seconds of each batch on one thread, for run.py to set its own beside.

#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <iostream>
#include <limits>
#include <vector>

#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "graze/io.hpp"

namespace {

template <class Pass>
double best_seconds(const Pass& pass) {
  constexpr double least_seconds = 0.05;
  double best = std::numeric_limits<double>::infinity();
  double total = 0;
  for (int passes = 0; passes < 2 || total < least_seconds; ++passes) {
    const std::clock_t start = std::clock();
    pass();
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    best = std::min(best, seconds);
    total += seconds;
  }
  return best;
}

void time_batches(const char* first, const char* second, const char* pose_path) {
  const graze::Model a(graze::load_mesh(first));
  const graze::Model b(graze::load_mesh(second));
  std::vector<graze::Pose> poses;
  std::ifstream file(pose_path, std::ios::binary);
  for (std::array<double, 16> rows{}; file.read(reinterpret_cast<char*>(rows.data()), sizeof rows);)
    poses.emplace_back(Eigen::Matrix4d(rows.data()).transpose());
  const graze::Pose here = graze::Pose::Identity();
  std::cout << best_seconds([&] { graze::intersects_batch(a, here, b, poses); }) << ' '
            << best_seconds([&] { graze::distance_batch(a, here, b, poses); }) << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  tbb::task_arena(1).execute([&] { time_batches(argv[1], argv[2], argv[3]); });
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 2;
}
