#include "results.hpp"

namespace graze::python {

GRAZE_RECORD(SceneBodyOptions, "SceneBodyOptions", id, is_static, padding, group, mask);
GRAZE_RECORD(Scene::Selection, "", mask, filter);
GRAZE_RECORD(Scene::Pair, as_tuple, a, b);
GRAZE_RECORD(Scene::PairDistance, as_tuple, a, b, separation);
GRAZE_RECORD(Scene::PairContacts, as_tuple, a, b, contacts);
GRAZE_RECORD(Scene::MemberDistance, as_tuple, handle, separation);
GRAZE_RECORD(Scene::MemberContacts, as_tuple, handle, contacts);
GRAZE_RECORD(Scene::MemberImpact, as_tuple, handle, impact);

namespace {

using Among = const Scene::Selection&;
using Filter = const Scene::PairFilter&;

void bind_scene_edits(const Binder& def) {
  def("new", [] { return Scene(); });
  def("copy self", [](const Scene& scene) { return scene; });
  def("add self shape pose **", &Scene::add);
  def("remove self body", &Scene::remove);
  def("move self body pose", &Scene::move);
  def("move_all self bodies poses paddings", &Scene::move_all);
  def("set_shape self body shape", &Scene::set_shape);
  def("set_padding self body padding", &Scene::set_padding);
  def("set_static self body is_static", &Scene::set_static);
  def("set_groups self body group mask", &Scene::set_groups);
  def("ignore_pair self a b is_ignored", &Scene::ignore_pair);
  def("set_pair_filter self filter", &Scene::set_pair_filter);
  def("set_static_pairs self are_paired", &Scene::set_static_pairs);

  def("members self", [](const Scene& scene) {
    std::vector<std::pair<Scene::Handle, std::uint64_t>> members;
    for (const Scene::Member& each : scene.members()) members.emplace_back(each.handle, each.id);
    return members;
  });
  def("shape self body", &Scene::shape);
  def("pose self body", &Scene::pose);
  def("options self body", &Scene::options);
  def("is_ignored self a b", &Scene::is_ignored);
  def("bounds self body", &Scene::bounds);
  def("ignored_pairs self", [](const Scene& scene) {
    const std::vector<Scene::Member> members = scene.members();
    std::vector<Scene::Pair> pairs;
    Interrupts interrupts;
    for (std::size_t b = 0; b < members.size(); ++b) {
      interrupts.check();
      for (const Scene::Member& a : std::span(members).first(b)) {
        if (scene.is_ignored(a.handle, members[b].handle)) pairs.push_back({a, members[b]});
      }
    }
    return pairs;
  });
}

/// Each takes a second scene, or null for the pairs within the first.
void bind_scene_pairs(const Binder& def) {
  def("overlapping_pairs self other filter", [](const Scene& a, const Scene* b, Filter filter) {
    return b ? a.overlapping_pairs(*b, filter) : a.overlapping_pairs();
  });
  def("any_collision self other filter", [](const Scene& a, const Scene* b, Filter filter) {
    return b ? a.any_collision(*b, filter) : a.any_collision();
  });
  def("colliding_pairs self other filter", [](const Scene& a, const Scene* b, Filter filter) {
    return b ? a.colliding_pairs(*b, filter) : a.colliding_pairs();
  });
  def("pairs_within self other filter limit",
      [](const Scene& a, const Scene* b, Filter filter, double limit) {
        return b ? a.pairs_within(*b, limit, filter) : a.pairs_within(limit);
      });
  def("least_distance self other filter cutoff",
      [](const Scene& a, const Scene* b, Filter filter, double cutoff) {
        return b ? a.least_distance(*b, cutoff, filter) : a.least_distance(cutoff);
      });
  def("contacts self other filter margin",
      [](const Scene& a, const Scene* b, Filter filter, double margin) {
        return b ? a.contacts(*b, {margin}, filter) : a.contacts({margin});
      });
}

const Motion& only(const Many<Motion>& motions) {
  if (!motions.is_single) refuse({"motion"}, "must be one motion, not a batch");
  return motions[0];
}

/// The hits, and the index of each one's body, or -1.
auto cast_rays(const Scene& scene, const Many<Vec3>& origins, const Many<Vec3>& directions,
               const Many<double>& lengths, Among among) {
  const Rays rays(origins, directions, lengths);
  Many<double> bodies{std::vector<double>(rays.items.size(), -1), rays.size.is_single()};
  auto hits = rays.size.map([&](std::size_t i) -> std::optional<RayHit> {
    const auto found = scene.cast_ray(rays.items[i], among);
    if (!found) return std::nullopt;
    bodies.items[i] = found->handle.index();
    return found->hit;
  });
  return std::pair(std::move(bodies), std::move(hits));
}

void bind_scene_probes(const Binder& def) {
  def("overlapping_bodies self box **", &Scene::overlapping_bodies);
  def("shape_collides self shape pose **",
      [](const Scene& scene, ShapeRef shape, const Many<Pose>& poses, Among among) {
        return BatchSize(poses).map(
            [&](std::size_t i) { return scene.any_collision(shape, poses[i], among); });
      });
  def("colliding_bodies self shape pose **", &Scene::colliding_bodies);
  def("bodies_within self shape pose limit **", &Scene::bodies_within);
  def("nearest_body self shape pose cutoff **",
      [](const Scene& scene, ShapeRef shape, const Pose& pose, double cutoff, Among among) {
        return scene.least_distance(shape, pose, cutoff, among);
      });
  def("shape_contacts self shape pose margin **",
      [](const Scene& scene, ShapeRef shape, const Pose& pose, double margin, Among among) {
        return scene.contacts(shape, pose, {margin}, among);
      });
  def("cast_ray self origin direction max_distance **", cast_rays);
  def("stays_clear self shape motion clearance **",
      [](const Scene& scene, ShapeRef shape, const Many<Motion>& motions, double clearance,
         Among among) {
        return BatchSize(motions).map(
            [&](std::size_t i) { return scene.stays_clear(shape, motions[i], clearance, among); });
      });
  def("time_of_impact self shape motion ** **",
      [](const Scene& scene, ShapeRef shape, const Many<Motion>& motion,
         const ImpactOptions& options,
         Among among) { return scene.time_of_impact(shape, only(motion), options, among); });
}

}  // namespace

void bind_scene(nb::module_& module) {
  Convert<Scene::Handle>::bind(module, "SceneHandle", "What the engine calls a scene's body.");
  for (const auto bind : {bind_scene_edits, bind_scene_pairs, bind_scene_probes})
    bind(Binder(module, "scene_"));
}

}  // namespace graze::python
