// A composite has the contacts of its parts, less those that are buried.

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "query/composite/parts_against.hpp"
#include "query/contacts/convex_pair.hpp"
#include "query/contacts/pair_contacts.hpp"
#include "query/contacts/seams.hpp"
#include "query/contacts/way_out.hpp"
#include "query/separation.hpp"

namespace graze::detail {
namespace {

/// Calls `add(part)` for each part of a composite that may be within the margin of the other shape,
/// in order, and names the part in the candidates that this adds. Any other shape is its own part.
void add_by_part(const Operand& composite, const Operand& other, int side, const Lengths& lengths,
                 Candidates& found, FunctionRef<void(const Operand&)> add) {
  if (composite.shape.composite() == nullptr) return add(composite);
  const PartsAgainst parts({*composite.shape.composite(), composite.placement}, other);
  std::vector<std::uint32_t> near;
  parts.any_within(lengths.margin + lengths.noise, [&](std::uint32_t part) {
    near.push_back(part);
    return false;
  });
  std::ranges::sort(near);
  for (const std::uint32_t part : near) {
    const std::size_t first = found.size();
    add(parts.part(part));
    for (Candidate& candidate : std::span(found).subspan(first)) name_part(candidate, side, part);
  }
}

bool is_same_normal(const Point& one, const Point& other) { return norm1(one - other) < 1e-6; }

/// Whether so much of a cloud is sunk so deep in another shape that the contacts of its balls would
/// take long, and each lead out by its own way.
bool is_cloud_swamped(const Operand& cloud, const Operand& other, const Lengths& lengths) {
  constexpr std::size_t fewest_sunk = 256, most_sunk_in_concave = 2048, tried_one_in = 64;
  constexpr double deep_share = 1.0 / 64;
  if (!is_sampled(cloud.shape) || other.shape.half_space() != nullptr) return false;
  const PartsAgainst parts({*cloud.shape.composite(), cloud.placement}, other);
  std::size_t sunk = 0;
  return parts.any_within(0, [&](std::uint32_t index) {
    const Operand ball = parts.part(index);
    if (!shapes_meet(ball, other)) return false;
    ++sunk;
    if (sunk < fewest_sunk || sunk % tried_one_in != 0) return false;
    if (sunk >= most_sunk_in_concave && other.shape.convex() == nullptr) return true;
    return !holds_sampled(other.shape) &&
           signed_separation(ball, other).separation.distance < -deep_share * lengths.size;
  });
}

class CompositeContacts {
 public:
  CompositeContacts(const Operand& a, const Operand& b, const Lengths& lengths, Candidates& found)
      : a_(a), b_(b), lengths_(lengths), found_(found), first_(found.size()) {}

  /// Adds the exposed candidates, and returns the buried ones. If several meshes are sunk deep, it
  /// adds and returns nothing: each would take a long search, and lead out by its own way.
  std::optional<Candidates> add_exposed() const {
    constexpr int most_deep_meshes = 2;
    constexpr double deep_share = 0.125;
    int deep_meshes = 0;
    add_by_part(a_, b_, 0, lengths_, found_, [&](const Operand& part_a) {
      add_by_part(b_, part_a, 1, lengths_, found_, [&](const Operand& part_b) {
        if (deep_meshes > most_deep_meshes) return;
        const std::size_t first = found_.size();
        add_candidates(part_a, part_b, lengths_of(part_a, part_b, lengths_.margin), found_);
        const bool has_mesh = part_a.shape.model() != nullptr || part_b.shape.model() != nullptr;
        if (has_mesh &&
            least_gap_of_lowest(std::span(found_).subspan(first)) < -deep_share * lengths_.size)
          ++deep_meshes;
      });
    });
    if (deep_meshes > most_deep_meshes) {
      found_.resize(first_);
      return std::nullopt;
    }
    const std::array has_seam{has_several_parts(0), has_several_parts(1)};
    // A half-space gives every part the same normal, so a buried point does no harm.
    if ((!has_seam[0] && !has_seam[1]) || b_.shape.half_space() != nullptr ||
        least_gap_of_lowest(added()) == -infinity)
      return Candidates();
    const auto is_at_seam = [&](int side, const Candidate& c, const Point& point, double reach) {
      return has_seam[side] && has_other_part(side, c.parts[side], point, reach);
    };
    const Seams seams(a_, b_, added(), lengths_, is_at_seam);
    Candidates buried = seams.take_buried(found_, first_);
    // A ball of a cloud has one point and no face.
    if (is_sampled(a_.shape) || is_sampled(b_.shape)) return buried;
    const std::size_t first_new = add_on_true_faces(drop_false_normals(buried, has_seam), has_seam);
    seams.take_buried(found_, first_new);
    return buried;
  }

  /// Where the overlap is buried for the most part, only the whole shapes can tell the way out.
  void add_buried_overlap(const Candidates& buried) const {
    const double gap = least_gap_of_lowest(buried);
    const double exposed = least_gap_of_lowest(added());
    if (gap > lengths_.noise || exposed <= gap / 2 + lengths_.grain + lengths_.noise) return;
    const std::optional<Nearest> whole = separation_unless_wedged(a_, b_, -gap, lengths_);
    if (!whole) {
      if (exposed > lengths_.noise) found_.insert(found_.end(), buried.begin(), buried.end());
      return;
    }
    found_.resize(first_);
    add_way_out_of(*whole);
  }

  void add_way_out_of(const Nearest& whole) const {
    // Between two clouds, the layer that a way out adds to the margin would hold millions of pairs.
    const bool are_both_sampled = holds_sampled(a_.shape) && holds_sampled(b_.shape);
    const auto add_parted = [&](const Placement& clear, double margin) {
      if (are_both_sampled) return;
      CompositeContacts(a_, {b_.shape, clear}, lengths_.with_margin(margin), found_).add_exposed();
    };
    add_way_out(a_, b_, whole, lengths_, add_parted, found_);
  }

 private:
  using PartPair = std::array<std::uint32_t, 2>;

  std::span<const Candidate> added() const { return std::span(found_).subspan(first_); }

  Operand part(int side, std::uint32_t index) const {
    const Operand& whole = side == 0 ? a_ : b_;
    const Composite* composite = whole.shape.composite();
    return composite != nullptr ? composite->part(index, whole.placement) : whole;
  }

  bool has_several_parts(int side) const {
    return std::ranges::any_of(
        added(), [&](const Candidate& c) { return c.parts[side] != found_[first_].parts[side]; });
  }

  bool has_other_part(int side, std::uint32_t own, const Point& point, double reach) const {
    const Operand& whole = side == 0 ? a_ : b_;
    const Operand spot(Convex(point), identity_placement);
    const PartsAgainst parts({*whole.shape.composite(), whole.placement}, spot);
    return parts.any_within(reach, [&](std::uint32_t index) {
      return index != own && shapes_within(spot, parts.part(index), reach);
    });
  }

  /// A convex part takes the normal of all its points from the lowest one. If that is buried, the
  /// others go too. Returns the pairs of parts that lost a normal.
  std::vector<PartPair> drop_false_normals(const Candidates& buried,
                                           const std::array<bool, 2>& has_seam) const {
    std::vector<PartPair> pairs;
    for (const Candidate& lowest : buried) {
      const auto is_convex = [&](int side) {
        return has_seam[side] && part(side, lowest.parts[side]).shape.convex() != nullptr;
      };
      if (!lowest.is_lowest || (!is_convex(0) && !is_convex(1))) continue;
      const auto shares_normal = [&](const Candidate& c) {
        return c.parts == lowest.parts && is_same_normal(c.normal, lowest.normal);
      };
      const auto is_as_low = [&](const Candidate& c) {
        return shares_normal(c) && c.gap <= lowest.gap + 1e-9 * lengths_.size + lengths_.noise;
      };
      if (std::ranges::any_of(added(), is_as_low)) continue;
      erase_from(found_, first_, shares_normal);
      if (pairs.empty() || pairs.back() != lowest.parts) pairs.push_back(lowest.parts);
    }
    return pairs;
  }

  /// Tries those pairs along the normals that other parts have given, since a face that is flush
  /// with theirs widens their patch. A mesh finds such points by itself. Returns where they start.
  std::size_t add_on_true_faces(std::span<const PartPair> pairs,
                                const std::array<bool, 2>& has_seam) const {
    const std::size_t first_new = found_.size();
    if (pairs.empty()) return first_new;
    std::vector<Point> normals;
    for (const Candidate& candidate : added()) {
      const auto is_same = [&](const Point& n) { return is_same_normal(n, candidate.normal); };
      if (std::ranges::none_of(normals, is_same)) normals.push_back(candidate.normal);
    }
    // A point that is deeper than all that stand lies under another face of its part.
    const double least = least_gap_of_lowest(added()) - lengths_.grain - lengths_.noise;
    for (const PartPair& pair : pairs) {
      const Operand a = part(0, pair[0]);
      const Operand b = part(1, pair[1]);
      if (a.shape.convex() == nullptr || b.shape.convex() == nullptr) continue;
      const std::size_t first = found_.size();
      for (const Point& normal : normals) {
        add_face_contacts({*a.shape.convex(), a.placement}, {*b.shape.convex(), b.placement},
                          normal, has_seam, lengths_, found_);
      }
      for (Candidate& candidate : std::span(found_).subspan(first)) {
        candidate.is_lowest = false;
        for (int side = 0; side < 2; ++side) {
          if (pair[side] != no_index) name_part(candidate, side, pair[side]);
        }
      }
    }
    erase_from(found_, first_new, [&](const Candidate& c) { return c.gap < least; });
    return first_new;
  }

  const Operand& a_;
  const Operand& b_;
  const Lengths& lengths_;
  Candidates& found_;
  std::size_t first_;
};

}  // namespace

void add_composite_contacts(const Operand& a, const Operand& b, const Lengths& lengths,
                            Candidates& found) {
  if (grid_of(a.shape) != nullptr) return add_grid_contacts(a, b, lengths, found);
  if (grid_of(b.shape) != nullptr) {
    const std::size_t first = found.size();
    add_grid_contacts(b, a, lengths, found);
    std::ranges::for_each(std::span(found).subspan(first), swap_sides);
    return;
  }
  const CompositeContacts contacts(a, b, lengths, found);
  const bool is_swamped = is_cloud_swamped(a, b, lengths) || is_cloud_swamped(b, a, lengths);
  const std::optional<Candidates> buried = is_swamped ? std::nullopt : contacts.add_exposed();
  if (!buried) return contacts.add_way_out_of(signed_separation(a, b));
  contacts.add_buried_overlap(*buried);
}

}  // namespace graze::detail
