// The library within a caller's own TBB tasks.

#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "samples.hpp"
#include "support/meshes.hpp"

namespace graze::test {
namespace {

/// Has workers, however few processors there are.
class Arenas : public testing::Test {
 protected:
  static constexpr int threads = 4;
  tbb::global_control workers{tbb::global_control::max_allowed_parallelism, threads};
  tbb::task_arena arena{threads};
};

/// Builds a model and runs a batch, each large enough to be shared out.
std::vector<std::vector<TrianglePair>> shared_work() {
  const Model ball(samples::sphere(1, 36));
  Random random(1);
  std::vector<Pose> poses(12);
  for (Pose& pose : poses) pose = random.pose(0.8);
  return intersecting_triangles_batch(ball, origin, ball, poses);
}

/// A unit ball that calls `on_use` once it is made.
template <class OnUse>
SupportShape watched_ball(const OnUse& on_use) {
  const auto is_made = std::make_shared<bool>(false);
  const SupportShape ball([=](const Vec3& direction) -> Vec3 {
    if (*is_made) on_use();
    return direction.normalized();
  });
  *is_made = true;
  return ball;
}

std::vector<Separation> gaps_to(const SupportShape& ball) {
  return distance_batch(ball, origin, Box(1, 1, 1), std::vector(64, moved_to({3, 0, 0})));
}

TEST_F(Arenas, FinishTheWorkOfACancelledTask) {
  const auto expected = shared_work();
  ASSERT_FALSE(expected.back().empty());
  arena.execute([&] {
    tbb::task_group group;
    const auto status = group.run_and_wait([&] {
      group.cancel();
      EXPECT_TRUE(shared_work() == expected);
    });
    EXPECT_EQ(status, tbb::canceled);
  });
}

TEST_F(Arenas, MayBeNested) {
  const auto expected = shared_work();
  arena.execute([&] {
    tbb::parallel_for(1, 4, [&](int size) {
      tbb::task_arena(size).execute([&] { EXPECT_TRUE(shared_work() == expected); });
    });
  });
}

TEST_F(Arenas, OfOneThreadKeepTheWorkOnIt) {
  std::atomic<int> here = 0, elsewhere = 0;
  const SupportShape ball = watched_ball([&, caller = std::this_thread::get_id()] {
    ++(std::this_thread::get_id() == caller ? here : elsewhere);
  });
  tbb::task_arena(1).execute([&] { gaps_to(ball); });
  EXPECT_GT(here, 0);
  EXPECT_EQ(elsewhere, 0);
}

TEST_F(Arenas, StartNoTaskOfTheCallerWithinAQuery) {
  tbb::task_arena one_worker(3, 2);
  tbb::task_group group;
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> is_shared = false, is_in_query = true;
  const auto task = [&] { EXPECT_FALSE(is_in_query && std::this_thread::get_id() == caller); };
  // The worker holds up its share of the batch, while a third thread offers the caller a task.
  const SupportShape ball = watched_ball([&] {
    if (std::this_thread::get_id() == caller) {
      while (!is_shared) std::this_thread::yield();
    } else if (!is_shared) {
      std::thread([&] { one_worker.execute([&] { group.run(task); }); }).join();
      is_shared = true;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  });
  one_worker.execute([&] {
    gaps_to(ball);
    is_in_query = false;
    group.wait();
  });
}

TEST_F(Arenas, PassAnExceptionToItsOwnCallerAlone) {
  struct CallersFault {};
  const SupportShape broken = watched_ball([] { throw CallersFault(); });
  const SupportShape sound = watched_ball([] {});
  std::atomic<int> finished = 0;
  arena.execute([&] {
    tbb::parallel_for(0, 8, [&](int /*task*/) {
      EXPECT_THROW(gaps_to(broken), CallersFault);
      for (const Separation& gap : gaps_to(sound)) EXPECT_NEAR(gap.distance, 1.5, 1e-6);
      ++finished;
    });
  });
  EXPECT_EQ(finished, 8);
}

}  // namespace
}  // namespace graze::test
