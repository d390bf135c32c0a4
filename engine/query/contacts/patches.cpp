#include "query/contacts/candidate.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "base/public_types.hpp"

namespace graze::detail {
namespace {

// A surface that bends with a radius under this share of the size is a bump, and no wider support.
constexpr double least_bend_radius = 0x1p-6;

constexpr std::uint64_t id_mask = (std::uint64_t{1} << 53) - 1;

using Members = std::span<const Candidate* const>;

/// The deepest point of a patch, and then those that widen it most. A point that stands clear of
/// the deepest counts for less, since it would not hold the shapes apart.
class Span {
 public:
  Span(Members members, const Lengths& lengths) : members_(members) {
    const Candidate& deepest = **std::ranges::min_element(members, {}, &Candidate::gap);
    normal_ = deepest.normal;
    least_gap_ = deepest.gap;
    Point middle{};
    for (const Candidate* member : members) middle = middle + (member->point - deepest.point);
    middle = deepest.point + (1.0 / static_cast<double>(members.size())) * middle;
    double width = 0;
    for (const Candidate* member : members) width = std::max(width, length(member->point - middle));
    const double level = 1e-6 * width + std::min(lengths.grain, 1e-4 * width) + lengths.noise;
    clearance_ = 1e-3 * width + lengths.noise;

    add(-1, [&](const Candidate& c) {
      return c.gap <= least_gap_ + level ? length(c.point - middle) : -1;
    });
    const double apart = 1e-4 * width + 1e-6 * lengths.size + 4 * lengths.noise;
    if (!add(apart, [&](const Candidate& c) { return length(c.point - kept[0]->point); })) return;
    const double least_area = apart * length(kept[1]->point - kept[0]->point);
    if (!add(least_area, [&](const Candidate& c) { return std::abs(area(0, 1, c)); })) {
      // The points lie in a line, and the deepest need not be at one of its ends.
      const Point back = normalised(kept[0]->point - kept[1]->point);
      add(apart, [&](const Candidate& c) { return dot(back, c.point - kept[0]->point); });
      return;
    }
    const double inside = area(0, 1, *kept[2]) > 0 ? -1 : 1;
    add(least_area, [&](const Candidate& c) {
      return std::max({inside * area(0, 1, c), inside * area(1, 2, c), inside * area(2, 0, c)});
    });
  }

  /// A point that won over the deepest by being level with it takes its gap.
  double gap_of(int i) const {
    const auto is_deepest = [&](const Candidate* c) { return c->gap == least_gap_; };
    return i == 0 && std::none_of(kept.begin(), kept.begin() + count, is_deepest) ? least_gap_
                                                                                  : kept[i]->gap;
  }

  std::array<const Candidate*, 4> kept{};
  int count = 0;

 private:
  double area(int from, int to, const Candidate& third) const {
    const Point& start = kept[from]->point;
    return dot(normal_, cross(kept[to]->point - start, third.point - start));
  }

  /// Keeps the member that gains most, if that is more than `least`. Of equals the first wins, so
  /// that rounding does not change the choice from one frame to the next.
  template <class Gain>
  bool add(double least, const Gain& gain_of) {
    double best = -1;
    for (const Candidate* member : members_) {
      const double gain = gain_of(*member);
      const double score = gain / (clearance_ + (member->gap - least_gap_));
      if (gain <= least || score <= best * (1 + 1e-6)) continue;
      best = score;
      kept[count] = member;
    }
    if (best < 0) return false;
    ++count;
    return true;
  }

  Members members_;
  Point normal_;
  double least_gap_, clearance_;
};

/// Whether a point is only the bump of the lowest one, seen from a little aside.
bool is_same_bump(const Candidate& lowest, const Candidate& other, const Lengths& lengths) {
  return length(other.point - lowest.point) <
         least_bend_radius * lengths.size * length(other.normal - lowest.normal);
}

/// For each candidate its patch, or `no_index`. Patches are numbered from the deepest.
std::vector<std::uint32_t> assign_patches(const Candidates& candidates, const Lengths& lengths) {
  std::vector<std::uint32_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) {
    return std::tuple(!candidates[i].is_lowest, candidates[i].gap, i);
  });
  std::vector<const Candidate*> starts;  // By patch.
  std::vector<std::uint32_t> patch_of(candidates.size(), no_index);
  for (const std::uint32_t i : order) {
    const Candidate& candidate = candidates[i];
    double best = candidate.is_lowest ? same_patch : near_patch;
    for (std::uint32_t patch = 0; patch < starts.size(); ++patch) {
      const double cosine = dot(starts[patch]->normal, candidate.normal);
      if (cosine > best) patch_of[i] = patch;
      best = std::max(best, cosine);
    }
    if (patch_of[i] != no_index && !candidate.is_lowest &&
        is_same_bump(*starts[patch_of[i]], candidate, lengths))
      patch_of[i] = no_index;
    if (patch_of[i] != no_index || !candidate.is_lowest) continue;
    patch_of[i] = static_cast<std::uint32_t>(starts.size());
    starts.push_back(&candidate);
  }
  return patch_of;
}

}  // namespace

std::vector<Contact> patches_of(const Candidates& candidates, const Lengths& lengths) {
  const std::vector<std::uint32_t> patch_of = assign_patches(candidates, lengths);
  const auto patch_at = [&](const Candidate* c) { return patch_of[c - candidates.data()]; };
  std::vector<const Candidate*> sorted;
  sorted.reserve(candidates.size());
  for (const Candidate& candidate : candidates) {
    if (patch_at(&candidate) != no_index) sorted.push_back(&candidate);
  }
  std::ranges::sort(sorted, {}, [&](const Candidate* c) { return std::pair(patch_at(c), c); });

  std::vector<Contact> contacts;
  contacts.reserve(std::min<std::size_t>(sorted.size(), 16));
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    const std::uint32_t patch = patch_at(sorted[begin]);
    while (end < sorted.size() && patch_at(sorted[end]) == patch) ++end;
    const Span span(Members(sorted).subspan(begin, end - begin), lengths);
    for (int i = 0; i < span.count; ++i) {
      const Candidate& kept = *span.kept[i];
      std::uint64_t id = joint_name(kept.features[0], kept.features[1]) & id_mask;
      while (std::ranges::find(contacts, id, &Contact::id) != contacts.end())
        id = joint_name(id, 0) & id_mask;
      contacts.push_back({to_vec3(kept.point), to_vec3(kept.normal), 0 - span.gap_of(i), patch, id,
                          kept.triangles[0], kept.triangles[1], kept.parts[0], kept.parts[1]});
    }
  }
  return contacts;
}

}  // namespace graze::detail
