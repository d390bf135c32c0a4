#include "dynamics/solver/islands.hpp"

#include <numeric>

#include "base/disjoint_sets.hpp"

namespace graze::detail {

void Islands::build(Bodies& bodies, std::span<BodyPair* const> pairs) {
  const auto is_member = [&](std::uint32_t i) {
    return bodies[i] && bodies[i]->is_dynamic() && bodies[i]->is_active;
  };
  DisjointSets sets(bodies.size());
  for (const BodyPair* pair : pairs) {
    if (is_member(pair->a) && is_member(pair->b)) sets.join(pair->a, pair->b);
  }

  island_of_.resize(bodies.size());
  places_.resize(bodies.size());
  first_body_.assign(1, 0);
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    if (!is_member(i)) continue;
    const bool is_first = sets.least(i) == i;
    island_of_[i] = is_first ? static_cast<std::uint32_t>(size()) : island_of_[sets.least(i)];
    if (is_first) first_body_.push_back(0);
    places_[i] = first_body_[island_of_[i] + 1]++;
  }
  std::partial_sum(first_body_.begin(), first_body_.end(), first_body_.begin());
  bodies_.resize(first_body_.back());
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    if (is_member(i)) bodies_[first_body_[island_of_[i]] + places_[i]] = &*bodies[i];
  }

  const auto island_of = [&](const BodyPair* p) {
    return island_of_[is_member(p->a) ? p->a : p->b];
  };
  first_pair_.assign(size() + 1, 0);
  for (const BodyPair* pair : pairs) ++first_pair_[island_of(pair)];
  std::partial_sum(first_pair_.begin(), first_pair_.end(), first_pair_.begin());
  pairs_.resize(pairs.size());
  for (std::size_t i = pairs.size(); i-- > 0;)
    pairs_[--first_pair_[island_of(pairs[i])]] = pairs[i];
}

}  // namespace graze::detail
