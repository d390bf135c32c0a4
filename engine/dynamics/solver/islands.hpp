#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "dynamics/contact/body_pair.hpp"

namespace graze::detail {

/// By index. A removed body leaves a hole.
using Bodies = std::vector<std::optional<RigidBody>>;

/// Awake dynamic bodies that lean on each other, and on nothing that can move but by the caller.
struct Island {
  std::span<RigidBody* const> bodies;
  std::span<BodyPair* const> pairs;
};

class Islands {
 public:
  /// Each pair has an awake dynamic body, and no sleeping one.
  void build(Bodies& bodies, std::span<BodyPair* const> pairs);

  std::size_t size() const { return first_body_.size() - 1; }
  Island operator[](std::size_t island) const {
    return {{&bodies_[first_body_[island]], first_body_[island + 1] - first_body_[island]},
            std::span(pairs_).subspan(first_pair_[island],
                                      first_pair_[island + 1] - first_pair_[island])};
  }
  /// Where a body comes in its island.
  std::uint32_t place_of(std::uint32_t body) const { return places_[body]; }

 private:
  std::vector<RigidBody*> bodies_;
  std::vector<BodyPair*> pairs_;
  std::vector<std::uint32_t> first_body_{0}, first_pair_, island_of_, places_;
};

struct Substep {
  double duration;
  double usual_duration;  // Where bodies neither race nor rest.
  Point gravity;
  double struck_speed;  // What a blow may add to the speed of any body.
};

/// Moves one island through a substep. It writes only to that island's bodies and pairs.
void advance_island(const Islands& islands, std::size_t island, const Bodies& bodies,
                    const Substep& substep);

}  // namespace graze::detail
