#include <Jolt/Jolt.h>
// Jolt's other headers need that one first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/ConeConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <numbers>
#include <stdexcept>
#include <string>

#include "dynamics/engine.hpp"

namespace graze::bench {
namespace {

constexpr JPH::ObjectLayer static_layer = 0, moving_layer = 1;

JPH::Vec3 jolt_vector(const std::array<double, 3>& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

JPH::ShapeRefC built(const JPH::ShapeSettings& settings) {
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
  return result.Get();
}

JPH::ShapeRefC hulls_of(const std::vector<StoredMesh>& pieces) {
  JPH::StaticCompoundShapeSettings compound;
  for (const StoredMesh& piece : pieces) {
    JPH::Array<JPH::Vec3> points;
    for (const auto& vertex : piece.vertices) points.push_back(jolt_vector(vertex));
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

JPH::ShapeRefC jolt_primitive(const StoredSolid& solid) {
  const JPH::Vec3 sizes = jolt_vector(solid.sizes);
  if (solid.type == SolidType::sphere) return built(JPH::SphereShapeSettings(sizes[0]));
  if (solid.type == SolidType::box) {
    // The rounding of the edges may not be larger than the box.
    const float rounding = std::min(JPH::cDefaultConvexRadius, sizes.ReduceMin() / 4);
    return built(JPH::BoxShapeSettings(sizes / 2, rounding));
  }
  if (solid.type == SolidType::capsule)
    return built(JPH::CapsuleShapeSettings(sizes[1] / 2, sizes[0]));
  throw std::runtime_error("a pile's primitive is no sphere, capsule or box");
}

JPH::ShapeRefC jolt_shape(const PileShape& shape) {
  if (shape.form == PileShape::Form::primitive) return jolt_primitive(shape.primitive);
  if (shape.form == PileShape::Form::half_space) {
    return built(
        JPH::PlaneShapeSettings({jolt_vector(shape.normal), static_cast<float>(-shape.offset)}));
  }
  return shape.pieces.empty() ? static_mesh(shape.mesh) : hulls_of(shape.pieces);
}

/// Jolt's capsules lie along y, and Graze's along z. Turning the body costs a step nothing, as a
/// turned shape would.
JPH::Quat turn_of_body_in_shape(const PileShape& shape) {
  const bool is_capsule =
      shape.form == PileShape::Form::primitive && shape.primitive.type == SolidType::capsule;
  return JPH::Quat::sRotation(JPH::Vec3::sAxisX(), is_capsule ? std::numbers::pi_v<float> / 2 : 0);
}

JPH::Ref<JPH::TwoBodyConstraintSettings> jolt_joint(const PileJoint& joint) {
  const JPH::Vec3 anchor = jolt_vector(joint.anchor), axis = jolt_vector(joint.axis);
  if (joint.type == PileJoint::Type::hinge) {
    auto* hinge = new JPH::HingeConstraintSettings;
    hinge->mPoint1 = hinge->mPoint2 = anchor;
    hinge->mHingeAxis1 = hinge->mHingeAxis2 = axis;
    hinge->mNormalAxis1 = hinge->mNormalAxis2 = axis.GetNormalizedPerpendicular();
    if (joint.has_limit()) {
      hinge->mLimitsMin = 0;
      hinge->mLimitsMax = static_cast<float>(joint.limit);
    }
    return hinge;
  }
  if (joint.has_limit()) {
    auto* cone = new JPH::ConeConstraintSettings;
    cone->mPoint1 = cone->mPoint2 = anchor;
    cone->mTwistAxis1 = cone->mTwistAxis2 = axis;
    cone->mHalfConeAngle = static_cast<float>(joint.limit);
    return cone;
  }
  auto* point = new JPH::PointConstraintSettings;
  point->mPoint1 = point->mPoint2 = anchor;
  return point;
}

class JoltEngine : public Engine {
 public:
  explicit JoltEngine(const Pile& pile) {
    layers_.MapObjectToBroadPhaseLayer(static_layer, JPH::BroadPhaseLayer(static_layer));
    layers_.MapObjectToBroadPhaseLayer(moving_layer, JPH::BroadPhaseLayer(moving_layer));
    const auto bodies = static_cast<JPH::uint>(pile.bodies.size());
    system_.Init(bodies, 0, 32 * bodies, 32 * bodies, layers_, any_layer_, any_pair_);
    system_.SetGravity(jolt_vector({0, 0, -Pile::gravity}));
    std::vector<JPH::ShapeRefC> shapes;
    shapes.reserve(pile.shapes.size());
    for (const PileShape& shape : pile.shapes) shapes.push_back(jolt_shape(shape));
    for (const PileBody& body : pile.bodies) {
      turns_.push_back(turn_of_body_in_shape(pile.shapes[body.shape]));
      bodies_.push_back(add(body, shapes[body.shape], turns_.back()));
    }
    if (!pile.joints.empty()) add_joints(pile.joints);
    system_.OptimizeBroadPhase();
  }

  void step() override {
    if (system_.Update(Pile::time_step, 1, &allocator_, &jobs_) != JPH::EPhysicsUpdateError::None) {
      throw std::runtime_error("Jolt ran out of room for contacts");
    }
  }

  BodyPose pose(std::size_t body) const override {
    const JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    const JPH::RVec3 position = bodies.GetPosition(bodies_[body]);
    const JPH::Quat turn = bodies.GetRotation(bodies_[body]) * turns_[body].Conjugated();
    return {{position.GetX(), position.GetY(), position.GetZ()},
            {turn.GetW(), turn.GetX(), turn.GetY(), turn.GetZ()}};
  }

  double speed(std::size_t body) const override {
    return system_.GetBodyInterfaceNoLock().GetLinearVelocity(bodies_[body]).Length();
  }

 private:
  JPH::BodyID add(const PileBody& stored, const JPH::Shape* shape, JPH::QuatArg turn_in_shape) {
    const auto [w, x, y, z] = stored.start.quaternion;
    const JPH::Quat turn(JPH::Vec4(jolt_vector({x, y, z}), static_cast<float>(w)));
    const bool moves = stored.mass > 0;
    JPH::BodyCreationSettings body(shape, jolt_vector(stored.start.position),
                                   (turn * turn_in_shape).Normalized(),
                                   moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                   moves ? moving_layer : static_layer);
    body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    body.mMassPropertiesOverride.mMass = static_cast<float>(stored.mass);
    body.mFriction = Pile::friction;
    body.mLinearDamping = body.mAngularDamping = 0;
    body.mAllowSleeping = false;
    return system_.GetBodyInterfaceNoLock().CreateAndAddBody(body, JPH::EActivation::Activate);
  }

  void add_joints(const std::vector<PileJoint>& joints) {
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    const JPH::Ref filter = new JPH::GroupFilterTable(static_cast<JPH::uint>(bodies_.size()));
    for (JPH::uint i = 0; i < bodies_.size(); ++i)
      bodies.SetCollisionGroup(bodies_[i], {filter, /*inGroupID=*/0, i});
    for (const PileJoint& joint : joints) {
      const bool is_to_world = joint.a == PileJoint::world;
      if (!is_to_world) filter->DisableCollision(joint.a, joint.b);
      const JPH::BodyID a = is_to_world ? JPH::BodyID() : bodies_[joint.a];
      system_.AddConstraint(bodies.CreateConstraint(jolt_joint(joint), a, bodies_[joint.b]));
    }
  }

  JPH::TempAllocatorImpl allocator_{128 << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
  JPH::ObjectVsBroadPhaseLayerFilter any_layer_;
  JPH::ObjectLayerPairFilter any_pair_;
  JPH::PhysicsSystem system_;
  std::vector<JPH::BodyID> bodies_;
  std::vector<JPH::Quat> turns_;
};

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  JPH::RegisterDefaultAllocator();
  JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();
  const std::string version =
      std::to_string(JPH_VERSION_MAJOR) + "." + std::to_string(JPH_VERSION_MINOR);
  return run_pile(argc, argv, "Jolt", version,
                  [](const Pile& pile) { return std::make_unique<JoltEngine>(pile); });
}
