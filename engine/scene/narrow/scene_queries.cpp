// A scene's queries: each joins a source of pairs to a narrow phase.

#include <algorithm>

#include "graze/scene.hpp"
#include "scene/callback_scope.hpp"
#include "scene/narrow/pair_sources.hpp"

namespace graze {
namespace {

using detail::IndexPair;
using detail::PairsBetweenScenes;
using detail::PairsInScene;
using detail::PairsWithShape;

template <class Source>
auto named_pairs(const Source& source, const std::vector<IndexPair>& pairs) {
  std::vector<decltype(source.named({}))> names;
  names.reserve(pairs.size());
  for (const IndexPair pair : pairs) names.push_back(source.named(pair));
  return names;
}

template <class Result, class Source, class Answer>
std::vector<Result> named_answers(const Source& source,
                                  std::vector<detail::Answered<Answer>> answers) {
  std::vector<Result> results;
  results.reserve(answers.size());
  for (auto& [pair, answer] : answers) results.push_back({source.named(pair), std::move(answer)});
  return results;
}

template <class Source>
auto named_collisions(const Source& source) {
  return named_pairs(source, pairs_that_collide(source));
}

template <class Result, class Source>
std::vector<Result> named_separations(const Source& source, double limit) {
  return named_answers<Result>(source, separations_within(source, limit));
}

template <class Result, class Source>
std::optional<Result> named_least(const Source& source, double cutoff) {
  const auto least = least_separation(source, cutoff);
  if (!least) return std::nullopt;
  return Result{source.named(least->first), least->second};
}

template <class Result, class Source>
std::vector<Result> named_contacts(const Source& source, const ContactOptions& options) {
  return named_answers<Result>(source, contacts_of_pairs(source, options));
}

}  // namespace

std::vector<Scene::Pair> Scene::overlapping_pairs() const {
  std::vector<Pair> pairs;
  overlapping_pairs(pairs);
  return pairs;
}

void Scene::overlapping_pairs(std::vector<Pair>& pairs) const {
  data().overlaps().list(pairs);
  if (const PairFilter& filter = data().table().pair_filter) {
    const detail::CallbackScope reads(data().table());
    std::erase_if(pairs, [&](const Pair& pair) { return !filter(pair.a, pair.b); });
  }
}

bool Scene::any_collision() const { return any_pair_collides(PairsInScene(data())); }

std::vector<Scene::Pair> Scene::colliding_pairs() const {
  return named_collisions(PairsInScene(data()));
}

std::vector<Scene::PairDistance> Scene::pairs_within(double limit) const {
  return named_separations<PairDistance>(PairsInScene(data()), limit);
}

std::optional<Scene::PairDistance> Scene::least_distance(double cutoff) const {
  return named_least<PairDistance>(PairsInScene(data()), cutoff);
}

std::vector<Scene::PairContacts> Scene::contacts(const ContactOptions& options) const {
  return named_contacts<PairContacts>(PairsInScene(data()), options);
}

std::vector<Scene::Pair> Scene::overlapping_pairs(const Scene& other,
                                                  const PairFilter& filter) const {
  const PairsBetweenScenes source(data(), other.data(), filter);
  return named_pairs(source, source.within(0));
}

bool Scene::any_collision(const Scene& other, const PairFilter& filter) const {
  return any_pair_collides(PairsBetweenScenes(data(), other.data(), filter));
}

std::vector<Scene::Pair> Scene::colliding_pairs(const Scene& other,
                                                const PairFilter& filter) const {
  return named_collisions(PairsBetweenScenes(data(), other.data(), filter));
}

std::vector<Scene::PairDistance> Scene::pairs_within(const Scene& other, double limit,
                                                     const PairFilter& filter) const {
  return named_separations<PairDistance>(PairsBetweenScenes(data(), other.data(), filter), limit);
}

std::optional<Scene::PairDistance> Scene::least_distance(const Scene& other, double cutoff,
                                                         const PairFilter& filter) const {
  return named_least<PairDistance>(PairsBetweenScenes(data(), other.data(), filter), cutoff);
}

std::vector<Scene::PairContacts> Scene::contacts(const Scene& other, const ContactOptions& options,
                                                 const PairFilter& filter) const {
  return named_contacts<PairContacts>(PairsBetweenScenes(data(), other.data(), filter), options);
}

std::vector<Scene::Member> Scene::overlapping_bodies(const Aabb3& box,
                                                     const Selection& among) const {
  if (box.is_empty()) return {};
  detail::Bounds finite;
  for (int i = 0; i < 3; ++i) {
    finite.min[i] = std::clamp(box.min()[i], -detail::edge_of_space, detail::edge_of_space);
    finite.max[i] = std::clamp(box.max()[i], -detail::edge_of_space, detail::edge_of_space);
  }
  return data().table().members(selected_near(data(), detail::Region(finite), 0, among));
}

bool Scene::any_collision(ShapeRef shape, const Pose& pose, const Selection& among) const {
  return any_pair_collides(PairsWithShape(data(), shape, pose, among));
}

std::vector<Scene::Member> Scene::colliding_bodies(ShapeRef shape, const Pose& pose,
                                                   const Selection& among) const {
  return named_collisions(PairsWithShape(data(), shape, pose, among));
}

std::vector<Scene::MemberDistance> Scene::bodies_within(ShapeRef shape, const Pose& pose,
                                                        double limit,
                                                        const Selection& among) const {
  return named_separations<MemberDistance>(PairsWithShape(data(), shape, pose, among), limit);
}

std::optional<Scene::MemberDistance> Scene::least_distance(ShapeRef shape, const Pose& pose,
                                                           double cutoff,
                                                           const Selection& among) const {
  return named_least<MemberDistance>(PairsWithShape(data(), shape, pose, among), cutoff);
}

std::vector<Scene::MemberContacts> Scene::contacts(ShapeRef shape, const Pose& pose,
                                                   const ContactOptions& options,
                                                   const Selection& among) const {
  return named_contacts<MemberContacts>(PairsWithShape(data(), shape, pose, among), options);
}

}  // namespace graze
