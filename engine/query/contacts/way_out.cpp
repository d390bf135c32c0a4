#include "query/contacts/way_out.hpp"

#include <algorithm>
#include <span>

#include "query/separation.hpp"

namespace graze::detail {
namespace {

// Of a deep overlap, only what is sunk to within this share of the size, or of the margin, from the
// deepest point is searched for.
constexpr double deepest_layer = 0x1p-7;

/// A move of `b` that leaves a gap with a true direction. An exact fit has none.
Point escape_of(const Operand& a, const Operand& b, const ConvexSeparation& overlap,
                const Lengths& lengths) {
  // The depth's escape is sure to be free this far beyond its end.
  const double clearance = 1e-8 * lengths.larger_size + 4 * lengths.noise;
  const Point roomy = (clearance - (1 + overshoot) * overlap.distance) * overlap.normal;
  if (!shapes_meet(a, {b.shape, shifted(b.placement, roomy)})) return roomy;
  return overlap.distance < 0 ? (clearance - overlap.distance) * overlap.normal : Point{};
}

}  // namespace

void move_back(const Point& shift, const Lengths& lengths, Candidates& found, std::size_t first) {
  for (Candidate& candidate : std::span(found).subspan(first)) {
    candidate.gap -= dot(candidate.normal, shift);
    candidate.point = candidate.point - 0.5 * shift;
  }
  erase_from(found, first, [&](const Candidate& c) { return !lengths.is_within_margin(c.gap); });
}

std::optional<Nearest> separation_unless_wedged(const Operand& a, const Operand& b, double depth,
                                                const Lengths& lengths) {
  return shallow_separation(a, b, 8 * std::max(depth, 0.0) + lengths.grain + 4 * lengths.noise);
}

void add_way_out(const Operand& a, const Operand& b, const Nearest& whole, const Lengths& lengths,
                 FunctionRef<void(const Placement&, double)> add_parted, Candidates& found) {
  const std::size_t first = found.size();
  if (whole.separation.distance <= lengths.noise) {
    const Point escape = escape_of(a, b, whole.separation, lengths);
    const double layer = std::min(length(escape), deepest_layer * lengths.size);
    add_parted(shifted(b.placement, escape), lengths.margin + 4 * lengths.noise + layer);
    move_back(escape, lengths, found, first);
  }
  if (least_gap_of_lowest(std::span(found).subspan(first)) <= lengths.noise) return;
  found.push_back(witness(whole.separation));
  found.back().triangles = whole.triangles;
  found.back().parts = whole.parts;
}

}  // namespace graze::detail
