#include "query/contacts/convex_pair.hpp"

#include <span>
#include <vector>

#include "mesh/features.hpp"

namespace graze::detail {
namespace {

Candidate candidate_at(const FaceMeeting& meeting, const Point& normal) {
  return between(meeting.on_a, meeting.on_b, normal,
                 {feature_name(FeatureKind::convex, meeting.feature_a),
                  feature_name(FeatureKind::convex, meeting.feature_b)},
                 true);
}

/// Of the two ways to measure, the one towards the rounder shape turns the normal less.
Candidate measured_askew(const PlacedConvex& a, const PlacedConvex& b, const FaceMeeting& meeting,
                         const Point& normal) {
  const ConvexSeparation to_b =
      signed_distance(Convex(meeting.on_a), identity_placement, b.shape, b.placement);
  const ConvexSeparation to_a =
      signed_distance(a.shape, a.placement, Convex(meeting.on_b), identity_placement);
  const ConvexSeparation& best = dot(to_b.normal - to_a.normal, normal) > 0 ? to_b : to_a;
  const Candidate plain = candidate_at(meeting, normal);
  return truer_of(between(best.point_a, best.point_b, best.normal, plain.features, false), plain);
}

using Faces = std::array<Face, 2>;

Faces faces_along(const PlacedConvex& a, const PlacedConvex& b, const Point& normal) {
  Faces faces;
  find_face(a.shape, a.placement, normal, faces[0]);
  find_face(b.shape, b.placement, -normal, faces[1]);
  return faces;
}

void add_overlay(const PlacedConvex& a, const PlacedConvex& b, const Faces& faces,
                 const Point& normal, const Lengths& lengths, Candidates& found) {
  std::vector<FaceMeeting> meetings;
  overlay(faces[0], faces[1], normal, lengths.noise, meetings);
  for (const FaceMeeting& meeting : meetings) {
    const Candidate candidate = is_askew(meeting, normal, lengths.size, lengths.noise)
                                    ? measured_askew(a, b, meeting, normal)
                                    : candidate_at(meeting, normal);
    if (lengths.is_within_margin(candidate.gap)) found.push_back(candidate);
  }
}

/// A curved shape may reach deeper than any corner of its flat part.
void add_unless_reached(const ConvexSeparation& nearest, const Lengths& lengths, Candidates& found,
                        std::size_t first) {
  const double level = nearest.distance + 1e-9 * lengths.size + lengths.noise;
  if (least_gap_of_lowest(std::span(found).subspan(first)) > level)
    found.push_back(witness(nearest));
}

}  // namespace

void add_convex_contacts(const PlacedConvex& a, const PlacedConvex& b, const Lengths& lengths,
                         Candidates& found) {
  const ConvexSeparation nearest = signed_distance(a.shape, a.placement, b.shape, b.placement);
  if (!lengths.is_within_margin(nearest.distance)) return;
  const std::size_t first = found.size();
  add_overlay(a, b, faces_along(a, b, nearest.normal), nearest.normal, lengths, found);
  add_unless_reached(nearest, lengths, found, first);
}

void add_convex_contacts(const PlacedConvex& a, const PlacedHalfSpace& b, const Lengths& lengths,
                         Candidates& found) {
  const ConvexSeparation nearest = signed_distance(a.shape, a.placement, b);
  if (!lengths.is_within_margin(nearest.distance)) return;
  const std::size_t first = found.size();
  Face face;
  find_face(a.shape, a.placement, nearest.normal, face);
  for (const auto& [point, name] : face.corners) {
    const Candidate candidate = candidate_at(
        {point, point + b.height(point) * nearest.normal, name, whole_face}, nearest.normal);
    if (lengths.is_within_margin(candidate.gap)) found.push_back(candidate);
  }
  add_unless_reached(nearest, lengths, found, first);
}

void add_face_contacts(const PlacedConvex& a, const PlacedConvex& b, const Point& normal,
                       const std::array<bool, 2>& sides, const Lengths& lengths,
                       Candidates& found) {
  const Faces faces = faces_along(a, b, normal);
  const auto looks_along = [&](int side, const Point& outward) {
    return sides[side] && faces[side].corners.size() > 2 &&
           length(faces[side].normal - outward) <= named_angle;
  };
  if (looks_along(0, normal) || looks_along(1, -normal))
    add_overlay(a, b, faces, normal, lengths, found);
}

}  // namespace graze::detail
