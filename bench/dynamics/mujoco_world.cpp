#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "dynamics/engine.hpp"

namespace graze::bench {
namespace {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// MuJoCo's work on a chain grows with the cube of its length, and so does that of loading it.
constexpr std::size_t deepest_tree = 200;

std::size_t depth_of_trees(const Pile& pile) {
  std::vector<std::size_t> depths(pile.bodies.size());
  for (const PileJoint& joint : pile.joints)
    depths[joint.b] = 1 + (joint.a == PileJoint::world ? 0 : depths[joint.a]);
  return std::ranges::max(depths);
}

BodyPose inverse_of(const BodyPose& pose) {
  BodyPose inverse;
  mju_negPose(inverse.position.data(), inverse.quaternion.data(), pose.position.data(),
              pose.quaternion.data());
  return inverse;
}

void add_geom(mjsBody* body, const PileShape& shape, double mass) {
  mjsGeom* geom = mjs_addGeom(body, nullptr);
  geom->friction[0] = Pile::friction;
  if (shape.form == PileShape::Form::half_space) {
    geom->type = mjGEOM_PLANE;
    geom->size[2] = 1;  // The spacing of its drawn grid, which must be positive.
    mju_quatZ2Vec(geom->quat, shape.normal.data());
    mju_scl3(geom->pos, shape.normal.data(), shape.offset);
  } else if (shape.primitive.type == SolidType::capsule) {
    geom->type = mjGEOM_CAPSULE;
    geom->size[0] = shape.primitive.sizes[0];
    geom->size[1] = shape.primitive.sizes[1] / 2;
    geom->mass = mass;
  } else {
    throw std::runtime_error("a jointed pile's shape is no capsule or half-space");
  }
}

void add_joint(mjsBody* body, const BodyPose& start, const PileJoint& stored) {
  mjsJoint* joint = mjs_addJoint(body, nullptr);
  joint->type = stored.type == PileJoint::Type::hinge ? mjJNT_HINGE : mjJNT_BALL;
  const BodyPose inverse = inverse_of(start);
  mju_trnVecPose(joint->pos, inverse.position.data(), inverse.quaternion.data(),
                 stored.anchor.data());
  mju_rotVecQuat(joint->axis, stored.axis.data(), inverse.quaternion.data());
  if (stored.has_limit()) joint->range[1] = stored.limit;
}

/// Makes each joint's `b` a child of its `a`, which it then does not collide with.
std::vector<mjsBody*> add_bodies(mjSpec* spec, const Pile& pile) {
  std::vector<const PileJoint*> joint_of(pile.bodies.size());
  for (const PileJoint& joint : pile.joints) joint_of[joint.b] = &joint;
  mjsBody* world = mjs_findBody(spec, "world");
  std::vector<mjsBody*> bodies;
  for (const PileBody& stored : pile.bodies) {
    const PileJoint* joint = joint_of[bodies.size()];
    const bool is_root = joint == nullptr || joint->a == PileJoint::world;
    mjsBody* body = mjs_addBody(is_root ? world : bodies.at(joint->a), nullptr);
    const BodyPose to_parent = is_root ? BodyPose() : inverse_of(pile.bodies[joint->a].start);
    mju_mulPose(body->pos, body->quat, to_parent.position.data(), to_parent.quaternion.data(),
                stored.start.position.data(), stored.start.quaternion.data());
    add_geom(body, pile.shapes[stored.shape], stored.mass);
    if (joint != nullptr) {
      add_joint(body, stored.start, *joint);
    } else if (stored.mass > 0) {
      mjs_addFreeJoint(body);
    }
    bodies.push_back(body);
  }
  return bodies;
}

class MujocoEngine : public Engine {
 public:
  MujocoEngine(const Pile& pile, mjtIntegrator integrator) {
    const Owned<mjSpec> spec(mj_makeSpec(), mj_deleteSpec);
    spec->compiler.degree = 0;
    spec->memory = 1 << 30;
    spec->option.timestep = Pile::time_step;
    spec->option.gravity[2] = -Pile::gravity;
    spec->option.integrator = integrator;
    // In a heap, the default of Newton takes several times as long, for about the same overlap.
    spec->option.solver = mjSOL_CG;
    const std::vector<mjsBody*> bodies = add_bodies(spec.get(), pile);
    model_.reset(mj_compile(spec.get(), nullptr));
    if (!model_) throw std::runtime_error(mjs_getError(spec.get()));
    data_.reset(mj_makeData(model_.get()));
    for (const mjsBody* body : bodies) ids_.push_back(mjs_getId(body->element));
  }

  void step() override {
    mj_step(model_.get(), data_.get());
    has_poses_ = false;
    if (warned(mjWARN_CONTACTFULL) || warned(mjWARN_CNSTRFULL))
      throw std::runtime_error("MuJoCo ran out of room for contacts");
  }

  bool has_diverged() const override {
    return warned(mjWARN_BADQPOS) || warned(mjWARN_BADQVEL) || warned(mjWARN_BADQACC);
  }

  BodyPose pose(std::size_t body) const override {
    // A step leaves the poses of its start. The next works them out again, so this is not timed.
    if (!has_poses_) mj_kinematics(model_.get(), data_.get());
    has_poses_ = true;
    BodyPose pose;
    mju_copy3(pose.position.data(), data_->xpos + 3 * ids_[body]);
    mju_copy4(pose.quaternion.data(), data_->xquat + 4 * ids_[body]);
    return pose;
  }

  double speed(std::size_t body) const override {
    std::array<double, 6> spin_and_velocity{};
    mj_objectVelocity(model_.get(), data_.get(), mjOBJ_BODY, ids_[body], spin_and_velocity.data(),
                      /*flg_local=*/0);
    return mju_norm3(&spin_and_velocity[3]);
  }

 private:
  bool warned(mjtWarning warning) const { return data_->warning[warning].number > 0; }

  Owned<mjModel> model_{nullptr, mj_deleteModel};
  Owned<mjData> data_{nullptr, mj_deleteData};
  std::vector<int> ids_;
  mutable bool has_poses_ = false;
};

EngineMaker maker_with(mjtIntegrator integrator) {
  return [integrator](const Pile& pile) {
    const bool runs = !pile.joints.empty() && depth_of_trees(pile) <= deepest_tree;
    return runs ? std::make_unique<MujocoEngine>(pile, integrator) : nullptr;
  };
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  // The warnings are read from the counters. MuJoCo's own handler would leave a log file.
  mju_user_warning = [](const char*) {};
  return run_pile(argc, argv, "MuJoCo", mj_versionString(), maker_with(mjINT_EULER),
                  {"RK4", maker_with(mjINT_RK4)});
}
