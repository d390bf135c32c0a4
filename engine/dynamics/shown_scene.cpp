#include "dynamics/shown_scene.hpp"

namespace graze::detail {

ShownScene& ShownScene::operator=(const ShownScene& other) {
  if (this == &other) return *this;
  const std::lock_guard lock(other.mutex_);
  scene_ = other.scene_;
  bodies_ = other.bodies_;
  moved_ = other.moved_;
  is_behind_ = other.is_behind_.load();
  return *this;
}

void ShownScene::add(RigidBody& body) {
  moved_.make_room(body.id.index() + 1);
  if (!body.given_shape) return;
  const BodyOptions& given = body.options;
  body.shown = scene_.add(body.shape, body.pose(),
                          {given.id, body.type == BodyType::fixed, 0, given.group, given.mask});
  if (body.shown.index() >= bodies_.size()) bodies_.resize(body.shown.index() + 1);
  bodies_[body.shown.index()] = body.id.index();
}

void ShownScene::remove(const RigidBody& body) {
  if (body.given_shape) scene_.remove(body.shown);
}

void ShownScene::move(const RigidBody& body) {
  if (body.given_shape) scene_.move(body.shown, body.pose());
}

const Scene& ShownScene::get(const Bodies& bodies) const {
  if (!is_behind_.load(std::memory_order_acquire)) return scene_;
  const std::lock_guard lock(mutex_);
  for (const std::uint32_t index : moved_.members()) {
    const auto& body = bodies[index];
    if (body && body->given_shape) scene_.move(body->shown, body->pose());
  }
  moved_.clear();
  is_behind_.store(false, std::memory_order_release);
  return scene_;
}

}  // namespace graze::detail
