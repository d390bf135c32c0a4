#include "dynamics/solver/bundle_packer.hpp"

#include <bit>
#include <utility>

namespace graze::detail {

void BundlePacker::reset(std::size_t node_count) {
  colours_.assign(node_count, 0);
  open_ = {};
  count_ = 0;
}

void BundlePacker::close(int colour) {
  for (const auto& side : bundle_of(std::exchange(open_[colour], 0) - 1).bodies) {
    for (const std::uint32_t node : side) colours_[node] &= ~(std::uint64_t{1} << colour);
  }
}

std::uint32_t BundlePacker::seat(std::uint32_t node_a, std::uint32_t node_b) {
  int colour = std::countr_one(colours_[node_a] | colours_[node_b]);
  if (colour == colour_count) close(--colour);
  if (open_[colour] == 0) {
    if (count_ == bundles_.size()) bundles_.emplace_back();
    bundles_[count_] = {};
    open_[colour] = static_cast<std::uint32_t>(lane_count * count_++);
  }
  const std::uint32_t place = open_[colour]++;
  RowBundle& bundle = bundle_of(place);
  bundle.bodies[0][place % lane_count] = node_a;
  bundle.bodies[1][place % lane_count] = node_b;
  colours_[node_a] |= std::uint64_t{1} << colour;
  colours_[node_b] |= std::uint64_t{1} << colour;
  colours_[0] = 0;
  if (open_[colour] % lane_count == 0) close(colour);
  return place;
}

}  // namespace graze::detail
