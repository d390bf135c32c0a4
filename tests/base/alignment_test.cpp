// A program that turns Eigen's alignment off passes poses that are aligned only as doubles are.

#include <gtest/gtest.h>

#include <cstring>

#include "samples.hpp"
#include "support/meshes.hpp"

// The sanitizers refuse the very reference that this test makes.
#if defined(__SANITIZE_ADDRESS__)
#define GRAZE_CHECKS_ALIGNMENT
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GRAZE_CHECKS_ALIGNMENT
#endif
#endif

namespace graze::test {
namespace {

/// Numbers from each kind of call that takes a pose.
std::vector<double> answers_at(const Pose& pose) {
  const Model cube(samples::box(Vec3::Ones()), {.solid = true});
  const Box box(1, 1, 1);
  std::vector<double> answers;
  for (const Shape& shape : std::vector<Shape>{cube, box, Compound({{cube}, {Sphere(0.6)}})}) {
    answers.push_back(signed_distance(cube, origin, shape, pose).distance);
    answers.push_back(contacts(shape, pose, box, origin).at(0).depth);
    answers.push_back(check_clash(cube, origin, shape, pose).value().distance);
    answers.push_back(cast_ray(shape, pose, {Vec3(0.9, 0, -5)}).value().distance);
    answers.push_back(closest_point(shape, pose, Vec3::Zero()).distance);
    answers.push_back(distance_batch(shape, pose, box, std::span(&pose, 1)).at(0).distance);
    answers.push_back(bounding_box(shape, pose).size().x());
  }
  answers.push_back(Motion(pose).start()(0, 3));
  answers.push_back(Motion(pose, pose).at(0.5)(0, 3));

  Scene scene;
  const Scene::Handle member = scene.add(box, pose);
  scene.move(member, pose);
  scene.move_all(std::span(&member, 1), std::span(&pose, 1));
  answers.push_back(scene.contacts(cube, pose).at(0).contacts.at(0).depth);
  World world;
  const World::Handle body = world.add(box);
  world.set_pose(body, pose);
  answers.push_back(world.pose(body)(0, 3));
  return answers;
}

TEST(Alignment, OfACallersPoseChangesNothing) {
#ifdef GRAZE_CHECKS_ALIGNMENT
  GTEST_SKIP();
#endif
  const Pose aligned = moved_to({0.9, 0.1, 0});
  alignas(64) std::array<double, 17> numbers{};
  std::memcpy(&numbers[1], aligned.data(), sizeof aligned);
  EXPECT_EQ(answers_at(*reinterpret_cast<const Pose*>(&numbers[1])), answers_at(aligned));
}

}  // namespace
}  // namespace graze::test
