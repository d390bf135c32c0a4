// A scene's edits, and what it tells of single bodies.

#include "graze/scene.hpp"

#include <algorithm>
#include <utility>

#include "base/public_types.hpp"
#include "graze/error.hpp"
#include "scene/callback_scope.hpp"
#include "scene/scene_data.hpp"

namespace graze {

Scene::Scene() = default;
Scene::Scene(const Scene& other)
    : data_(other.data_ ? std::make_unique<detail::SceneData>(*other.data_) : nullptr) {}
Scene::Scene(Scene&& other) noexcept = default;
Scene::~Scene() = default;

Scene& Scene::operator=(Scene other) noexcept {
  data_.swap(other.data_);
  return *this;
}

const detail::SceneData& Scene::data() const {
  if (data_) return *data_;
  static const detail::SceneData no_bodies;
  return no_bodies;
}

detail::BodyTable& Scene::edited() {
  if (!data_) data_ = std::make_unique<detail::SceneData>();
  if (detail::CallbackScope::is_reading(data_->table())) {
    throw Error(ErrorCode::invalid_argument,
                "a scene cannot be edited from a callback of one of its own queries");
  }
  return data_->edited_table();
}

Scene::Handle Scene::add(const Shape& shape, const Pose& pose, const SceneBodyOptions& options) {
  return edited().add(shape, pose, options);
}
void Scene::remove(Handle body) { edited().remove(body); }
void Scene::move(Handle body, const Pose& pose) { edited().move(body, pose); }
void Scene::move_all(std::span<const Handle> bodies, std::span<const Pose> poses,
                     std::span<const double> paddings) {
  edited().move_all(bodies, poses, paddings);
}
void Scene::set_shape(Handle body, const Shape& shape) { edited().set_shape(body, shape); }
void Scene::set_padding(Handle body, double padding) { edited().set_padding(body, padding); }
void Scene::set_static(Handle body, bool is_static) { edited().set_static(body, is_static); }
void Scene::set_groups(Handle body, std::uint32_t group, std::uint32_t mask) {
  edited().set_groups(body, group, mask);
}
void Scene::ignore_pair(Handle a, Handle b, bool is_ignored) {
  edited().ignore_pair(a, b, is_ignored);
}
const Scene::PairFilter& Scene::pair_filter() const { return data().table().pair_filter; }

void Scene::set_pair_filter(PairFilter filter) { edited().pair_filter = std::move(filter); }
void Scene::set_static_pairs(bool are_paired) { edited().set_static_pairs(are_paired); }

std::size_t Scene::size() const { return data().table().size(); }
bool Scene::contains(Handle body) const { return data().table().contains(body); }

std::vector<Scene::Member> Scene::members() const {
  const detail::BodyTable& table = data().table();
  std::vector<std::uint32_t> slots;
  for (std::uint32_t slot = 0; slot < table.slot_count(); ++slot) {
    if (table.is_live(slot)) slots.push_back(slot);
  }
  table.sort(slots);
  return table.members(slots);
}

Shape Scene::shape(Handle body) const {
  const detail::BodyTable& table = data().table();
  return table.shape(table.slot_of(body));
}

StoredPose Scene::pose(Handle body) const {
  const detail::BodyTable& table = data().table();
  return table.view(table.slot_of(body)).pose();
}

SceneBodyOptions Scene::options(Handle body) const {
  const detail::BodyTable& table = data().table();
  const std::uint32_t slot = table.slot_of(body);
  const detail::BodyTable::Label& label = table.label(slot);
  return {label.id, label.is_static, table.view(slot).padding, label.group, label.mask};
}

bool Scene::is_ignored(Handle a, Handle b) const {
  const detail::BodyTable& table = data().table();
  return table.is_ignored(table.slot_of(a), table.slot_of(b));
}

Aabb3 Scene::bounds(Handle body) const {
  const detail::BodyTable& table = data().table();
  return detail::to_aabb(table.boxes()[table.slot_of(body)]);
}

}  // namespace graze
