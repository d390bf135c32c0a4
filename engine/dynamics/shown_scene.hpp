#pragma once

// The scene that users query. Many never do, so it learns of a step only once it is asked for.

#include <atomic>
#include <mutex>

#include "dynamics/body/rigid_body.hpp"
#include "scene/body_table.hpp"

namespace graze::detail {

class ShownScene {
 public:
  ShownScene() = default;
  ShownScene(const ShownScene& other) { *this = other; }
  ShownScene& operator=(const ShownScene& other);
  ~ShownScene() = default;

  /// These do nothing for a body with no shape.
  void add(RigidBody& body);
  void remove(const RigidBody& body);
  void move(const RigidBody& body);
  /// As `move`, by the next `get`.
  void move_later(std::uint32_t body) {
    moved_.insert(body);
    is_behind_.store(true, std::memory_order_relaxed);
  }

  /// Any number of threads may call it at once.
  const Scene& get(const Bodies& bodies) const;
  std::uint32_t body_of(Scene::Handle shown) const { return bodies_[shown.index()]; }

 private:
  mutable Scene scene_;
  std::vector<std::uint32_t> bodies_;  // By the scene's index.
  mutable SlotSet moved_;
  mutable std::atomic<bool> is_behind_ = false;
  mutable std::mutex mutex_;
};

}  // namespace graze::detail
