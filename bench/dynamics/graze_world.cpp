#include <tbb/global_control.h>

#include <optional>
#include <string>

#include "dynamics/engine.hpp"
#include "dynamics/graze_types.hpp"
#include "graze/vector_limit.hpp"
#include "graze/version.hpp"
#include "graze/world.hpp"

namespace graze::bench {
namespace {

// The checkout that `--against` names may be from before joints.
#if __has_include("graze/joint.hpp")
constexpr bool has_joints = true;

void add_joints(const Pile& pile, const std::vector<World::Handle>& bodies, World& world) {
  for (const PileJoint& joint : pile.joints) {
    JointOptions options{
        .type = joint.type == PileJoint::Type::hinge ? JointType::hinge : JointType::ball,
        .anchor = Vec3(joint.anchor.data()),
        .axis = Vec3(joint.axis.data())};
    if (joint.has_limit()) options.limits = {0, joint.limit};
    std::optional<World::Handle> a;
    if (joint.a != PileJoint::world) a = bodies[joint.a];
    world.add_joint(a, bodies[joint.b], options);
  }
}
#else
constexpr bool has_joints = false;

void add_joints(const Pile&, const std::vector<World::Handle>&, World&) {}
#endif

class GrazeEngine : public Engine {
 public:
  explicit GrazeEngine(const Pile& pile)
      : world_({.gravity = {0, 0, -Pile::gravity}, .sleeping = false}) {
    const std::vector<Shape> shapes = graze_shapes(pile);
    for (const PileBody& body : pile.bodies) {
      BodyOptions options{.pose = graze_pose(body.start), .friction = Pile::friction};
      if (body.mass > 0) {
        options.mass = body.mass;
      } else {
        options.type = BodyType::fixed;
      }
      bodies_.push_back(world_.add(shapes[body.shape], options));
    }
    add_joints(pile, bodies_, world_);
  }

  void step() override { world_.step(Pile::time_step); }

  BodyPose pose(std::size_t body) const override { return body_pose(world_.pose(bodies_[body])); }

  double speed(std::size_t body) const override { return world_.velocity(bodies_[body]).norm(); }

 private:
  World world_;
  std::vector<World::Handle> bodies_;
};

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  apply_vector_limit();
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  return run_pile(argc, argv, "Graze", std::string(graze::version()), [](const Pile& pile) {
    return has_joints || pile.joints.empty() ? std::make_unique<GrazeEngine>(pile) : nullptr;
  });
}
