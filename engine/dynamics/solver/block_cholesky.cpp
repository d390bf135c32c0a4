#include "dynamics/solver/block_cholesky.hpp"

#include <functional>
#include <iterator>
#include <queue>

namespace graze::detail {
namespace {

using SixBySix = std::array<Six, 6>;

/// Leaves the factor in the lower triangle, with the inverse of each diagonal entry. It works on a
/// copy, whose entries stay in registers once the loops are unrolled, and no step waits for a root.
void factor_square(SixBySix& square) {
  SixBySix m = square;
#pragma GCC unroll 6
  for (std::size_t k = 0; k < 6; ++k) {
    // The matrix exceeds the identity, so only rounding can bring a pivot below 1.
    const double inverse = 1 / std::max(m[k][k], 1.0);
    const double root = square[k][k] = std::sqrt(inverse);
#pragma GCC unroll 6
    for (std::size_t j = k + 1; j < 6; ++j) {
      const double share = inverse * m[k][j];
#pragma GCC unroll 6
      for (std::size_t i = j; i < 6; ++i) m[j][i] -= share * m[k][i];
      square[k][j] = root * m[k][j];
    }
  }
}

/// `m` times the inverse of the transposed factor.
void divide_square(SixBySix& m, const SixBySix& factor) {
#pragma GCC unroll 6
  for (std::size_t j = 0; j < 6; ++j) {
    Six column = m[j];
#pragma GCC unroll 6
    for (std::size_t k = 0; k < j; ++k) add_times(column, -factor[k][j], m[k]);
    for (double& entry : column) entry *= factor[j][j];
    m[j] = column;
  }
}

/// `sum -= u v'`.
void subtract_product(SixBySix& sum, const SixBySix& u, const SixBySix& v) {
  for (std::size_t j = 0; j < 6; ++j) {
    Six column = sum[j];
    for (std::size_t k = 0; k < 6; ++k) add_times(column, -v[k][j], u[k]);
    sum[j] = column;
  }
}

}  // namespace

void BlockCholesky::analyse(std::size_t count, const std::vector<Edge>& edges) {
  if (count == node_at_.size() && edges == edges_) return;
  edges_ = edges;
  eliminate_by_degree(count);
  for (std::uint32_t& node : places_) node = place_of_[node];
  for (std::size_t k = 0; k < count; ++k)
    std::sort(places_.begin() + first_[k], places_.begin() + first_[k + 1]);
  diagonal_.resize(count);
  below_.resize(places_.size());
}

void BlockCholesky::eliminate_by_degree(std::size_t count) {
  std::vector<std::vector<std::uint32_t>> neighbours(count);
  for (const auto& [i, j] : edges_) {
    neighbours[i].push_back(j);
    neighbours[j].push_back(i);
  }
  std::priority_queue<Edge, std::vector<Edge>, std::greater<>> by_degree;
  for (std::uint32_t node = 0; node < count; ++node) {
    std::vector<std::uint32_t>& own = neighbours[node];
    std::sort(own.begin(), own.end());
    own.erase(std::unique(own.begin(), own.end()), own.end());
    by_degree.emplace(own.size(), node);
  }
  const auto waiting = static_cast<std::uint32_t>(count);
  place_of_.assign(count, waiting);
  node_at_.clear();
  places_.clear();
  first_.assign(1, 0);
  std::vector<std::uint32_t> merged;
  while (!by_degree.empty()) {
    const auto [degree, node] = by_degree.top();
    by_degree.pop();
    const std::vector<std::uint32_t>& own = neighbours[node];
    if (place_of_[node] != waiting || degree != own.size()) continue;
    place_of_[node] = static_cast<std::uint32_t>(node_at_.size());
    node_at_.push_back(node);
    places_.insert(places_.end(), own.begin(), own.end());
    first_.push_back(static_cast<std::uint32_t>(places_.size()));
    for (const std::uint32_t other : own) {
      merged.clear();
      std::set_union(own.begin(), own.end(), neighbours[other].begin(), neighbours[other].end(),
                     std::back_inserter(merged));
      std::erase(merged, node);
      std::erase(merged, other);
      neighbours[other].swap(merged);
      by_degree.emplace(neighbours[other].size(), other);
    }
  }
}

void BlockCholesky::set_identity() {
  Square identity{};
  for (std::size_t i = 0; i < 6; ++i) identity[i][i] = 1;
  std::fill(diagonal_.begin(), diagonal_.end(), identity);
  std::fill(below_.begin(), below_.end(), Square{});
}

void BlockCholesky::keep() {
  kept_diagonal_ = diagonal_;
  kept_below_ = below_;
}

void BlockCholesky::restore() {
  diagonal_ = kept_diagonal_;
  below_ = kept_below_;
}

void BlockCholesky::add(std::span<const Term> terms, std::uint32_t i, std::size_t side_i,
                        std::uint32_t j, std::size_t side_j) {
  const std::uint32_t row = place_of_[i];
  const std::uint32_t column = place_of_[j];
  if (row < column) return add(terms, j, side_j, i, side_i);
  std::uint32_t at = first_[column];
  while (row != column && places_[at] != row) ++at;
  Square& sum = row == column ? diagonal_[row] : below_[at];
  // Three columns fit in the registers.
  for (std::size_t first = 0; first < 6; first += 3) {
    std::array columns{sum[first], sum[first + 1], sum[first + 2]};
    for (const Term& term : terms) {
      const Six left = *term.sides[side_i];
      for (std::size_t k = 0; k < 3; ++k)
        add_times(columns[k], term.weight * (*term.sides[side_j])[first + k], left);
    }
    for (std::size_t k = 0; k < 3; ++k) sum[first + k] = columns[k];
  }
}

void BlockCholesky::factor() {
  for (std::size_t k = 0; k < diagonal_.size(); ++k) {
    factor_square(diagonal_[k]);
    for (std::uint32_t i = first_[k]; i < first_[k + 1]; ++i)
      divide_square(below_[i], diagonal_[k]);
    for (std::uint32_t j = first_[k]; j < first_[k + 1]; ++j) {
      subtract_product(diagonal_[places_[j]], below_[j], below_[j]);
      std::uint32_t at = first_[places_[j]];
      for (std::uint32_t i = j + 1; i < first_[k + 1]; ++i) {
        while (places_[at] != places_[i]) ++at;
        subtract_product(below_[at], below_[i], below_[j]);
      }
    }
  }
}

void BlockCholesky::solve(std::span<Six> values) const {
  for (std::size_t k = 0; k < diagonal_.size(); ++k) {
    Six value = values[node_at_[k]];
#pragma GCC unroll 6
    for (std::size_t j = 0; j < 6; ++j) {
      value[j] *= diagonal_[k][j][j];
#pragma GCC unroll 6
      for (std::size_t i = j + 1; i < 6; ++i) value[i] -= value[j] * diagonal_[k][j][i];
    }
    values[node_at_[k]] = value;
    for (std::uint32_t i = first_[k]; i < first_[k + 1]; ++i) {
      Six later = values[node_at_[places_[i]]];
      for (std::size_t j = 0; j < 6; ++j) add_times(later, -value[j], below_[i][j]);
      values[node_at_[places_[i]]] = later;
    }
  }
  for (std::size_t k = diagonal_.size(); k-- > 0;) {
    Six value = values[node_at_[k]];
    for (std::uint32_t i = first_[k]; i < first_[k + 1]; ++i) {
      const Six& later = values[node_at_[places_[i]]];
      for (std::size_t j = 0; j < 6; ++j) value[j] -= dot(below_[i][j], later);
    }
#pragma GCC unroll 6
    for (int j = 5; j >= 0; --j) {
#pragma GCC unroll 6
      for (int i = 5; i > j; --i) value[j] -= diagonal_[k][j][i] * value[i];
      value[j] *= diagonal_[k][j][j];
    }
    values[node_at_[k]] = value;
  }
}

}  // namespace graze::detail
