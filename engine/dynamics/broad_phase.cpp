#include "dynamics/broad_phase.hpp"

#include "base/sort_pairs.hpp"

namespace graze::detail {

Scene::Handle BroadPhase::add(const RigidBody& body) {
  const Scene::Handle handle = table_.add(body.shape, body.pose(), {});
  listings_.resize(table_.slot_count());
  renewed_.make_room(table_.slot_count());
  return handle;
}

void BroadPhase::enter(Scene::Handle handle, const RigidBody& body) {
  table_.set_shape(handle, body.shape);
  table_.set_static(handle, body.type == BodyType::fixed);
  table_.set_groups(handle, body.given_shape ? body.options.group : 0,
                    body.given_shape ? body.options.mask : 0);
  listings_[handle.index()] = {{}, 0, body.is_dynamic(), body.options.is_sensor};
}

void BroadPhase::list(const RigidBody& body) {
  PlacedRod& reach = listings_[body.id.index()].reach;
  reach = {body.listed.center, body.frame.axis(), body.rod ? body.rod->half_length : 0, 0};
  if (!body.rod) {
    const Point ahead = body.listed.center - body.frame.center;
    table_.place(body.id.index(), shifted(body.placement_at(body.frame), ahead), body.padding);
  }
  set_reach(body);
}

void BroadPhase::widen(const RigidBody& body) {
  if (body.padding == listings_[body.id.index()].padding) return;
  if (!body.rod)
    table_.place(body.id.index(), *table_.view(body.id.index()).placement, body.padding);
  set_reach(body);
}

void BroadPhase::set_reach(const RigidBody& body) {
  Listing& listing = listings_[body.id.index()];
  PlacedRod& reach = listing.reach;
  listing.padding = body.padding;
  reach.radius = (body.rod ? body.rod->radius : body.radius) + body.padding;
  if (!body.rod) return;
  const double width =
      reach.radius + 4 * epsilon * (norm1(reach.center) + body.radius + body.padding);
  table_.set_box(body.id.index(),
                 Bounds::around(reach.center, reach.half_length * magnitudes(reach.axis) +
                                                  Point{width, width, width}));
}

void BroadPhase::touch(std::uint32_t body, bool renews) {
  table_.edited.insert(body);
  if (renews) renewed_.insert(body);
}

std::span<const IndexPair> BroadPhase::find_edited_pairs(std::span<const IndexPair> joined) {
  index_.update(table_);
  found_.clear();
  if (index_.is_most(table_, table_.edited.members().size())) {
    index_.find_pairs(table_, 0, found_);
    std::erase_if(found_, [&](const IndexPair& pair) { return !is_edited(pair); });
  } else {
    index_.find_pairs_of(table_, table_.edited, found_);
  }
  for (IndexPair& pair : found_) pair = {std::min(pair.a, pair.b), std::max(pair.a, pair.b)};
  sort_pairs(found_);
  auto skipped = joined.begin();
  std::erase_if(found_, [&](const IndexPair& pair) {
    while (skipped != joined.end() && pair_key(*skipped) < pair_key(pair)) ++skipped;
    return skipped != joined.end() && pair_key(*skipped) == pair_key(pair);
  });
  // With no branch on its outcome, each test overlaps the next.
  std::size_t count = 0;
  for (const IndexPair pair : found_) {
    const Listing& first = listings_[pair.a];
    const Listing& second = listings_[pair.b];
    const bool can_meet = first.is_sensor || second.is_sensor
                              ? first.is_sensor != second.is_sensor
                              : first.is_dynamic || second.is_dynamic;
    const double reach = first.reach.radius + second.reach.radius;
    const bool is_near = !(squared(RodAxes(first.reach, second.reach).apart) > reach * reach);
    found_[count] = pair;
    count += static_cast<std::size_t>(can_meet && is_near);
  }
  return std::span(found_).first(count);
}

void BroadPhase::forget_edits() {
  table_.edited.clear();
  renewed_.clear();
}

}  // namespace graze::detail
