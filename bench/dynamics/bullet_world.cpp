#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "dynamics/engine.hpp"

namespace graze::bench {
namespace {

// Bullet grows a hull by its margin, and the default of 4 cm is more than many of the parts are
// thick.
constexpr btScalar hull_margin = 0.001F;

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
  explicit BulletEngine(const Pile& pile) {
    world_.setGravity(bullet_vector({0, 0, -Pile::gravity}));
    world_.setForceUpdateAllAabbs(false);
    std::vector<btCollisionShape*> shapes;
    shapes.reserve(pile.shapes.size());
    for (const PileShape& shape : pile.shapes) shapes.push_back(make_shape(shape));
    for (const PileBody& body : pile.bodies) {
      centers_.push_back(bullet_vector(pile.shapes[body.shape].center_of_mass));
      add(body, shapes[body.shape], centers_.back());
    }
  }

  void step() override { world_.stepSimulation(Pile::time_step, /*maxSubSteps=*/0); }

  BodyPose pose(std::size_t body) const override {
    const btVector3 position = bodies_[body]->getCenterOfMassTransform()(-centers_[body]);
    const btQuaternion turn = bodies_[body]->getOrientation();
    return {{position.x(), position.y(), position.z()}, {turn.w(), turn.x(), turn.y(), turn.z()}};
  }

  double speed(std::size_t body) const override {
    return bodies_[body]->getLinearVelocity().length();
  }

 private:
  template <class BulletShape, class... Arguments>
  BulletShape* keep(const Arguments&... arguments) {
    auto shape = std::make_unique<BulletShape>(arguments...);
    return static_cast<BulletShape*>(shapes_.emplace_back(std::move(shape)).get());
  }

  btCollisionShape* make_primitive(const StoredSolid& solid) {
    const btVector3 sizes = bullet_vector(solid.sizes);
    if (solid.type == SolidType::sphere) return keep<btSphereShape>(sizes[0]);
    if (solid.type == SolidType::capsule) return keep<btCapsuleShapeZ>(sizes[0], sizes[1]);
    if (solid.type == SolidType::box) return keep<btBoxShape>(sizes / 2);
    throw std::runtime_error("a pile's primitive is no sphere, capsule or box");
  }

  /// A body's frame in Bullet lies at its centre of mass, so the hulls are moved there.
  btCollisionShape* make_shape(const PileShape& shape) {
    if (shape.form == PileShape::Form::primitive) return make_primitive(shape.primitive);
    if (shape.form == PileShape::Form::half_space)
      return keep<btStaticPlaneShape>(bullet_vector(shape.normal),
                                      static_cast<btScalar>(shape.offset));
    if (shape.pieces.empty()) {
      return keep<btBvhTriangleMeshShape>(meshes_.emplace_back(bullet_mesh(shape.mesh)).get(),
                                          /*useQuantizedAabbCompression=*/true);
    }
    auto* compound = keep<btCompoundShape>();
    for (const StoredMesh& piece : shape.pieces) {
      auto* hull = keep<btConvexHullShape>();
      hull->setMargin(hull_margin);
      for (const auto& vertex : piece.vertices)
        hull->addPoint(bullet_vector(vertex) - bullet_vector(shape.center_of_mass));
      compound->addChildShape(btTransform::getIdentity(), hull);
    }
    return compound;
  }

  void add(const PileBody& stored, btCollisionShape* shape, const btVector3& center) {
    btRigidBody::btRigidBodyConstructionInfo body(static_cast<btScalar>(stored.mass), nullptr,
                                                  shape);
    if (stored.mass > 0) shape->calculateLocalInertia(body.m_mass, body.m_localInertia);
    const auto [w, x, y, z] = stored.start.quaternion;
    const btVector3 axis = bullet_vector({x, y, z});
    const btTransform start(btQuaternion(axis.x(), axis.y(), axis.z(), static_cast<btScalar>(w)),
                            bullet_vector(stored.start.position));
    body.m_startWorldTransform = btTransform(start.getBasis(), start(center));
    // Bullet multiplies the frictions of a pair.
    body.m_friction = static_cast<btScalar>(std::sqrt(Pile::friction));
    bodies_.push_back(std::make_unique<btRigidBody>(body));
    if (stored.mass > 0) bodies_.back()->setActivationState(DISABLE_DEACTIVATION);
    world_.addRigidBody(bodies_.back().get());
  }

  std::vector<std::unique_ptr<btTriangleMesh>> meshes_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  std::vector<btVector3> centers_;  // Of mass, in the frame of each body's shape.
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
  return run_pile(argc, argv, "Bullet", version, [](const Pile& pile) {
    return pile.joints.empty() ? std::make_unique<BulletEngine>(pile) : nullptr;
  });
}
