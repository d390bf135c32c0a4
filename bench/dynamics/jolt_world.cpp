#include <Jolt/Jolt.h>
// Jolt's other headers need that one first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cmath>
#include <numbers>
#include <stdexcept>
#include <string>

#include "dynamics/engine.hpp"

namespace graze::bench {
namespace {

// The hulls of 16 pieces reach 8 mm into a ring's hole, and those of 8 pieces 30 mm.
constexpr int ring_pieces = 16;

constexpr JPH::ObjectLayer static_layer = 0, moving_layer = 1;

JPH::Vec3 jolt_vector(const std::array<double, 3>& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

JPH::ShapeRefC built(const JPH::ShapeSettings& settings) {
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
  return result.Get();
}

JPH::ShapeRefC cut_ring(const StoredMesh& ring) {
  constexpr double turn = 2 * std::numbers::pi, sector = turn / ring_pieces;
  JPH::StaticCompoundShapeSettings compound;
  for (int piece = 0; piece < ring_pieces; ++piece) {
    JPH::Array<JPH::Vec3> points;
    for (const auto& vertex : ring.vertices) {
      const double from_middle = std::atan2(vertex[1], vertex[0]) - (piece + 0.5) * sector;
      if (std::abs(std::remainder(from_middle, turn)) < 0.501 * sector) {
        points.push_back(jolt_vector(vertex));
      }
    }
    compound.AddShape(JPH::Vec3::sZero(), JPH::Quat::sIdentity(),
                      built(JPH::ConvexHullShapeSettings(points)));
  }
  return built(compound);
}

JPH::ShapeRefC static_mesh(const StoredMesh& mesh) {
  JPH::TriangleList triangles;
  for (const auto& [a, b, c] : mesh.triangles) {
    triangles.emplace_back(jolt_vector(mesh.vertices[a]), jolt_vector(mesh.vertices[b]),
                           jolt_vector(mesh.vertices[c]));
  }
  return built(JPH::MeshShapeSettings(triangles));
}

class JoltEngine : public Engine {
 public:
  explicit JoltEngine(const Pile& pile) {
    layers_.MapObjectToBroadPhaseLayer(static_layer, JPH::BroadPhaseLayer(static_layer));
    layers_.MapObjectToBroadPhaseLayer(moving_layer, JPH::BroadPhaseLayer(moving_layer));
    const auto bodies = static_cast<JPH::uint>(pile.rings.size() + 1);
    system_.Init(bodies, 0, 32 * bodies, 32 * bodies, layers_, any_layer_, any_pair_);
    system_.SetGravity(jolt_vector({0, 0, -Pile::gravity}));
    add({static_mesh(pile.bowl), JPH::Vec3::sZero(), JPH::Quat::sIdentity(),
         JPH::EMotionType::Static, static_layer});
    const JPH::ShapeRefC shape = cut_ring(pile.ring);
    for (const RingState& start : pile.rings) {
      const auto [w, x, y, z] = start.quaternion;
      const JPH::Quat turn(JPH::Vec4(jolt_vector({x, y, z}), static_cast<float>(w)));
      JPH::BodyCreationSettings body(shape, jolt_vector(start.position), turn.Normalized(),
                                     JPH::EMotionType::Dynamic, moving_layer);
      body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
      body.mMassPropertiesOverride.mMass = Pile::ring_mass;
      rings_.push_back(add(body));
    }
    system_.OptimizeBroadPhase();
  }

  void step() override {
    if (system_.Update(Pile::time_step, 1, &allocator_, &jobs_) != JPH::EPhysicsUpdateError::None) {
      throw std::runtime_error("Jolt ran out of room for contacts");
    }
  }

  RingState ring(std::size_t index) const override {
    const JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    const JPH::RVec3 position = bodies.GetPosition(rings_[index]);
    const JPH::Quat turn = bodies.GetRotation(rings_[index]);
    return {{position.GetX(), position.GetY(), position.GetZ()},
            {turn.GetW(), turn.GetX(), turn.GetY(), turn.GetZ()},
            bodies.GetLinearVelocity(rings_[index]).Length()};
  }

 private:
  JPH::BodyID add(JPH::BodyCreationSettings body) {
    body.mFriction = Pile::friction;
    body.mLinearDamping = body.mAngularDamping = 0;
    body.mAllowSleeping = false;
    return system_.GetBodyInterfaceNoLock().CreateAndAddBody(body, JPH::EActivation::Activate);
  }

  JPH::TempAllocatorImpl allocator_{128 << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
  JPH::ObjectVsBroadPhaseLayerFilter any_layer_;
  JPH::ObjectLayerPairFilter any_pair_;
  JPH::PhysicsSystem system_;
  std::vector<JPH::BodyID> rings_;
};

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  JPH::RegisterDefaultAllocator();
  JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();
  const std::string name = "Jolt " + std::to_string(JPH_VERSION_MAJOR) + "." +
                           std::to_string(JPH_VERSION_MINOR) + ", " + std::to_string(ring_pieces) +
                           " hulls a ring";
  return run_piles(argc, argv, name,
                   [](const Pile& pile) { return std::make_unique<JoltEngine>(pile); });
}
