#include "mesh/copies.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "mesh/sample.hpp"

namespace graze::detail {
namespace {

/// Never zero.
std::uint64_t triangle_hash(const Triangle& triangle) {
  std::uint64_t hash = 0;
  for (const Point& corner : triangle) {
    for (const double x : {corner.x, corner.y, corner.z})
      hash = scrambled(hash ^ std::bit_cast<std::uint64_t>(x));
  }
  return hash | 1;
}

/// Three alike, since every face of a two-sided mesh may come twice.
bool sample_has_copies(const IndexedMesh& mesh) {
  const std::size_t count = mesh.triangles.size();
  if (count / sample_stride < 3) return false;
  std::vector<std::uint64_t> seen(std::bit_ceil(4 * count / sample_stride));
  bool has_three = false;
  for_each_sample(count, [&](std::uint32_t i) {
    if (has_three) return;
    const std::uint64_t hash = triangle_hash(mesh.triangle(i));
    int alike = 1;
    std::size_t slot = hash >> 32;
    for (; seen[slot &= seen.size() - 1] != 0; ++slot) alike += seen[slot] == hash ? 1 : 0;
    seen[slot] = hash;
    has_three = alike >= 3;
  });
  return has_three;
}

}  // namespace

Copies::Copies(const IndexedMesh& mesh) {
  // Fewer cost a search less than a second tree costs a build.
  constexpr std::size_t fewest_alike = 16;
  if (!sample_has_copies(mesh)) return;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> hashes(mesh.triangles.size());
  for (std::uint32_t i = 0; i < hashes.size(); ++i)
    hashes[i] = {triangle_hash(mesh.triangle(i)), i};
  std::ranges::sort(hashes);

  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  for (std::size_t begin = 0, end = 0; begin < hashes.size(); begin = end) {
    while (end < hashes.size() && hashes[end].first == hashes[begin].first) ++end;
    if (end - begin < fewest_alike) continue;
    const std::uint32_t first = hashes[begin].second;
    for (std::size_t i = begin + 1; i < end; ++i) {
      if (mesh.triangle(hashes[i].second) == mesh.triangle(first))
        pairs.emplace_back(first, hashes[i].second);
    }
  }
  std::ranges::sort(pairs);
  for (const auto& [first, later] : pairs) {
    first_.push_back(first);
    later_.push_back(later);
  }
}

std::span<const std::uint32_t> Copies::of(std::uint32_t first) const {
  const auto run = std::equal_range(first_.begin(), first_.end(), first);
  return std::span(later_).subspan(run.first - first_.begin(), run.second - run.first);
}

std::vector<std::uint32_t> Copies::originals(std::size_t count) const {
  std::vector<bool> is_copy(count);
  for (const std::uint32_t copy : later_) is_copy[copy] = true;
  std::vector<std::uint32_t> triangles;
  triangles.reserve(count - later_.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!is_copy[i]) triangles.push_back(i);
  }
  return triangles;
}

}  // namespace graze::detail
