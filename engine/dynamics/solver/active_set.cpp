#include "dynamics/solver/active_set.hpp"

#include "dynamics/solver/sweep.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// For each row. With more products than this, Newton's factor of the bodies is the cheaper.
constexpr std::size_t most_products = 256;
// Of a row's weight. A smaller pivot belongs to a redundant row, and rounding would show.
constexpr double least_pivot_share = 1e-8;
constexpr std::uint32_t no_unknown = ~std::uint32_t{0};

}  // namespace

/// Returns false if friction bears load, or the factor would be too wide.
bool ActiveSet::choose(const Island& island) {
  first_of_.resize(std::max(first_of_.size(), island.x.size()));
  for (const std::uint32_t body : island.bodies) first_of_[body] = no_unknown;
  unknowns_.clear();
  has_bounds_ = false;
  std::size_t size = 0;
  std::size_t products = 0;
  for (const Block& block : island.blocks) {
    if (block.coupling != Block::uncoupled) return false;
    for (std::uint32_t i = block.first; i < block.end; i += island.rows[i].size) {
      Row& row = island.rows[i];
      has_bounds_ |= !row.is_equality();
      if (row.size > 1 || row.load != 0) {
        if (radius_of(&row) > 0) return false;
        continue;
      }
      if (!(row.impulse > row.low && row.impulse < row.high && row.weight > 0)) continue;
      const auto index = static_cast<std::uint32_t>(unknowns_.size());
      std::uint32_t first = index;
      for (const std::uint32_t body : block.bodies) {
        if (island.mass_roots[body] == 0) continue;
        first_of_[body] = std::min(first_of_[body], index);
        first = std::min(first, first_of_[body]);
      }
      unknowns_.push_back({&row, &block, first, size - first});
      const std::size_t width = index - first;
      size += width;
      products += width * width / 2;
    }
  }
  if (products > most_products * unknowns_.size()) return false;
  entries_.resize(std::max(entries_.size(), size));
  return true;
}

/// Also substitutes forward. Returns false for rows that depend on each other.
bool ActiveSet::factor(const Island& island) {
  for (std::uint32_t i = 0; i < unknowns_.size(); ++i) {
    Unknown& own = unknowns_[i];
    const Row& row = *own.row;
    for (std::uint32_t j = own.first; j < i; ++j) {
      const Unknown& other = unknowns_[j];
      double sum = 0;
      for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t other_side = 0; other_side < 2; ++other_side) {
          if (own.block->bodies[side] == other.block->bodies[other_side])
            sum += dot(row.jacobian[side], other.row->jacobian[other_side]);
        }
      }
      for (std::uint32_t k = std::max(own.first, other.first); k < j; ++k)
        sum -= entries_[own.start + k] * entries_[other.start + k];
      entries_[own.start + j] = sum;
    }
    double pivot = row.weight + row.softness;
    double change =
        (row.target - row.softness * row.impulse) - island.rate(*own.block, row, island.x);
    for (std::uint32_t j = own.first; j < i; ++j) {
      double& entry = entries_[own.start + j];
      const double share = entry * unknowns_[j].per_pivot;
      pivot -= share * entry;
      change -= share * unknowns_[j].change;
      entry = share;
    }
    if (!(pivot > least_pivot_share * row.weight)) return false;
    own.per_pivot = 1 / pivot;
    own.change = change;
  }
  return true;
}

void ActiveSet::substitute_back() {
  for (Unknown& own : unknowns_) own.change *= own.per_pivot;
  for (std::size_t i = unknowns_.size(); i-- > 0;) {
    const Unknown& own = unknowns_[i];
    for (std::uint32_t j = own.first; j < i; ++j)
      unknowns_[j].change -= entries_[own.start + j] * own.change;
  }
}

bool ActiveSet::solve(const Island& island, double precision) {
  for (int guess = 0; guess < tuning::attempts && choose(island) && factor(island); ++guess) {
    substitute_back();
    // It goes only as far as the first bound, where the cost is still lower than it was.
    double way = 1;
    for (const Unknown& own : unknowns_) {
      const double room = (own.change < 0 ? own.row->low : own.row->high) - own.row->impulse;
      if (std::abs(room) < way * std::abs(own.change)) way = room / own.change;
    }
    for (const Unknown& own : unknowns_) {
      own.row->impulse += way * own.change;
      island.push(*own.block, *own.row, way * own.change, island.x);
    }
    if (!has_bounds_ || (way == 1 && residual(island) <= precision)) return true;
    sweep(island);
  }
  return false;
}

}  // namespace graze::detail
