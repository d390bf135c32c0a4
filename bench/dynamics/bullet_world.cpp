#include <BulletCollision/Gimpact/btGImpactCollisionAlgorithm.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>
#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <string>

#include "dynamics/engine.hpp"

namespace graze::bench {
namespace {

btVector3 bullet_vector(const std::array<double, 3>& v) {
  return {static_cast<btScalar>(v[0]), static_cast<btScalar>(v[1]), static_cast<btScalar>(v[2])};
}

std::unique_ptr<btTriangleMesh> bullet_mesh(const StoredMesh& stored) {
  auto mesh = std::make_unique<btTriangleMesh>();
  for (const auto& vertex : stored.vertices) mesh->findOrAddVertex(bullet_vector(vertex), false);
  for (const auto& [a, b, c] : stored.triangles) {
    mesh->addTriangleIndices(static_cast<int>(a), static_cast<int>(b), static_cast<int>(c));
  }
  return mesh;
}

class BulletEngine : public Engine {
 public:
  explicit BulletEngine(const Pile& pile)
      : ring_mesh_(bullet_mesh(pile.ring)),
        bowl_mesh_(bullet_mesh(pile.bowl)),
        ring_shape_(ring_mesh_.get()),
        bowl_shape_(bowl_mesh_.get()) {
    btGImpactCollisionAlgorithm::registerAlgorithm(&dispatcher_);
    ring_shape_.updateBound();
    bowl_shape_.updateBound();
    world_.setGravity(bullet_vector({0, 0, -Pile::gravity}));
    world_.setForceUpdateAllAabbs(false);
    add({0, nullptr, &bowl_shape_});
    btVector3 inertia;
    ring_shape_.calculateLocalInertia(Pile::ring_mass, inertia);
    for (const RingState& start : pile.rings) {
      btRigidBody::btRigidBodyConstructionInfo body(Pile::ring_mass, nullptr, &ring_shape_,
                                                    inertia);
      const auto [w, x, y, z] = start.quaternion;
      const btVector3 axis = bullet_vector({x, y, z});
      body.m_startWorldTransform =
          btTransform(btQuaternion(axis.x(), axis.y(), axis.z(), static_cast<btScalar>(w)),
                      bullet_vector(start.position));
      add(body);
    }
  }

  void step() override { world_.stepSimulation(Pile::time_step, /*maxSubSteps=*/0); }

  RingState ring(std::size_t index) const override {
    const btRigidBody& body = *bodies_[index + 1];
    const btVector3& position = body.getCenterOfMassPosition();
    const btQuaternion turn = body.getOrientation();
    return {{position.x(), position.y(), position.z()},
            {turn.w(), turn.x(), turn.y(), turn.z()},
            body.getLinearVelocity().length()};
  }

 private:
  void add(btRigidBody::btRigidBodyConstructionInfo body) {
    // Bullet multiplies the frictions of a pair.
    body.m_friction = static_cast<btScalar>(std::sqrt(Pile::friction));
    bodies_.push_back(std::make_unique<btRigidBody>(body));
    if (body.m_mass > 0) bodies_.back()->setActivationState(DISABLE_DEACTIVATION);
    world_.addRigidBody(bodies_.back().get());
  }

  std::unique_ptr<btTriangleMesh> ring_mesh_, bowl_mesh_;
  // With a btBvhTriangleMeshShape for the bowl, steps are no faster and rings sink through it.
  btGImpactMeshShape ring_shape_, bowl_shape_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  const std::string version = std::to_string(btGetVersion()).insert(1, ".");
  return run_piles(argc, argv, "Bullet " + version + ", GImpact",
                   [](const Pile& pile) { return std::make_unique<BulletEngine>(pile); });
}
