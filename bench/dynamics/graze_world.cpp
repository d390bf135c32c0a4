#include <tbb/global_control.h>

#include <string>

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
    world_.add(solid_model(pile.bowl), {.type = BodyType::fixed, .friction = Pile::friction});
    const Shape shape = solid_model(pile.ring);
    for (const RingState& start : pile.rings) {
      rings_.push_back(world_.add(
          shape,
          {.pose = pose_of_ring(start), .mass = Pile::ring_mass, .friction = Pile::friction}));
    }
  }

  void step() override { world_.step(Pile::time_step); }

  RingState ring(std::size_t index) const override {
    return state_of(world_.pose(rings_[index]), world_.velocity(rings_[index]).norm());
  }

 private:
  World world_;
  std::vector<World::Handle> rings_;
};

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  apply_vector_limit();
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  return run_piles(argc, argv, "Graze " + std::string(graze::version()),
                   [](const Pile& pile) { return std::make_unique<GrazeEngine>(pile); });
}
