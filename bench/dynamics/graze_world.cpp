#include <tbb/global_control.h>

#include <string>

#include "dynamics/engine.hpp"
#include "dynamics/graze_types.hpp"
#include "graze/vector_limit.hpp"
#include "graze/version.hpp"
#include "graze/world.hpp"

namespace graze::bench {
namespace {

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
  return run_pile(argc, argv, "Graze", std::string(graze::version()),
                  [](const Pile& pile) { return std::make_unique<GrazeEngine>(pile); });
}
