#pragma once

// Two convex shapes have one normal, and touch where their flat parts lie over each other.

#include "query/contacts/candidate.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

void add_convex_contacts(const PlacedConvex& a, const PlacedConvex& b, const Lengths& lengths,
                         Candidates& found);
void add_convex_contacts(const PlacedConvex& a, const PlacedHalfSpace& b, const Lengths& lengths,
                         Candidates& found);

/// Adds the points, however deep, at which the shapes lie over each other along `normal`. There are
/// none unless one of the chosen `sides` has a flat face that looks that way.
void add_face_contacts(const PlacedConvex& a, const PlacedConvex& b, const Point& normal,
                       const std::array<bool, 2>& sides, const Lengths& lengths, Candidates& found);

/// Whether the two points of a meeting lie beside each other, as the ends of skew rods do. Their
/// gap along the normal is then too small, and has to be measured from one point to the other
/// shape.
inline bool is_askew(const FaceMeeting& meeting, const Point& normal, double size, double noise) {
  return length(cross(meeting.on_b - meeting.on_a, normal)) > 1e-6 * size + 2 * noise;
}

/// Of an askew meeting's two candidates, the measured one, unless its point is sunk so near another
/// face, such as a rod's end, that it leaves through that. The one along the normal is then better.
inline Candidate truer_of(const Candidate& measured, Candidate along_normal) {
  constexpr double same_face = 0.99;
  along_normal.is_lowest = false;
  const bool leaves_aside = std::abs(measured.gap) < -along_normal.gap &&
                            dot(measured.normal, along_normal.normal) < same_face;
  return leaves_aside ? along_normal : measured;
}

}  // namespace graze::detail
