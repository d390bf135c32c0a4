// The contacts of meshes that touch at points, from where they last did.

#include <algorithm>

#include "base/public_types.hpp"
#include "mesh/features.hpp"
#include "query/contacts/candidate.hpp"
#include "query/contacts/supports.hpp"

namespace graze::detail {
namespace {

/// Zero for a triangle with two sides.
Point outward_of(const ModelData& model, std::uint32_t triangle) {
  const auto [p, q, r] = model.mesh.triangle(triangle);
  return model.features().facets[triangle].side * normalised(cross(q - p, r - p));
}

/// The first mesh stands at the origin.
class Tracker {
 public:
  Tracker(const Operand& a, const Operand& b, const SupportOptions& options)
      : a_(*a.shape.model()),
        b_(*b.shape.model()),
        of_a_(a.placement),
        start_(seen_from(a.placement, b.placement)),
        end_(seen_from(a.placement, options.end)),
        options_(options) {
    found_.reserve(4);
  }

  /// Returns whether it was found again, which it also is by running into another.
  bool follow(const Foothold& last, std::vector<Foothold>& kept) {
    const auto now = walk(start_, nearer_of(start_, last.now, last.ahead));
    if (!now) return false;
    const Measured here = measured(*now);
    if (has(here)) return true;
    const auto ahead = walk(end_, nearer_of(end_, *now, last.ahead));
    if (!ahead) return false;
    const Measured there = measured(*ahead);
    if (std::min(here.gap, there.end_gap) > options_.margin) return true;
    kept.push_back({*now, *ahead});
    found_.push_back(here);
    // The plane of a contact that slides over a hill keeps the meshes apart by itself.
    if (there.end_gap < here.end_gap - options_.level_slack &&
        there.gap >= here.gap - options_.level_slack && !has(there))
      found_.push_back(there);
    return true;
  }

  /// The deepest patch comes first.
  std::vector<Contact> contacts() {
    std::ranges::sort(found_, {}, [](const Measured& m) { return std::pair(m.gap, m.id); });
    std::vector<Contact> contacts;
    contacts.reserve(found_.size());
    std::uint32_t patch = 0;
    for (auto first = found_.begin(); first != found_.end(); ++patch) {
      const Point normal = first->normal;
      for (auto other = first; other != found_.end(); ++other) {
        if (dot(other->normal, normal) <= near_patch) continue;
        contacts.push_back({to_vec3(of_a_.to_world(other->on_b - (other->gap / 2) * other->normal)),
                            to_vec3(of_a_.rotated(other->normal)), -other->gap, patch, other->id});
        std::rotate(first++, other, other + 1);
      }
    }
    return contacts;
  }

 private:
  /// A point of `b` against the plane through the point of `a`, at each end of the path.
  struct Measured {
    Point on_b, normal;
    double gap, end_gap;
    std::uint64_t id;
  };

  PointPair nearer_of(const Placement& of_b, const PointPair& u, const PointPair& v) const {
    const auto square_of = [&](const PointPair& pair) {
      return squared(of_b.to_world(pair.points[1].position(b_.mesh)) -
                     pair.points[0].position(a_.mesh));
    };
    return square_of(u) <= square_of(v) ? u : v;
  }

  std::optional<PointPair> walk(const Placement& of_b, const PointPair& from) const {
    return walk_downhill(a_, b_, of_b, from, options_.tilt_slack);
  }

  Measured measured(const PointPair& pair) const {
    const Point on_a = pair.points[0].position(a_.mesh);
    const Point in_b = pair.points[1].position(b_.mesh);
    const Point on_b = start_.to_world(in_b);
    return {on_b, pair.normal, dot(pair.normal, on_b - on_a),
            dot(pair.normal, end_.to_world(in_b) - on_a),
            joint_name(pair.points[0].name(), pair.points[1].name())};
  }

  bool has(const Measured& point) const {
    return std::ranges::any_of(found_, [&](const Measured& other) {
      return other.id == point.id && std::abs(other.gap - point.gap) <= options_.level_slack;
    });
  }

  const ModelData &a_, &b_;
  const Placement& of_a_;
  Placement start_, end_;
  const SupportOptions& options_;
  std::vector<Measured> found_;
};

}  // namespace

std::optional<std::vector<Contact>> track_supports(const Operand& a, const Operand& b,
                                                   const SupportOptions& options,
                                                   SupportHints& hints) {
  Tracker tracker(a, b, options);
  std::vector<Foothold> kept;
  kept.reserve(hints.footholds.size());
  const auto is_found = [&](const Foothold& last) { return tracker.follow(last, kept); };
  if (!std::ranges::all_of(hints.footholds, is_found)) {
    hints.footholds.clear();
    return std::nullopt;
  }
  hints.footholds = std::move(kept);
  hints.normals.clear();
  return tracker.contacts();
}

bool add_foothold(const Operand& a, const Operand& b, const TrianglePair& triangles, double room,
                  SupportHints& hints) {
  const ModelData& first = *a.shape.model();
  const ModelData& second = *b.shape.model();
  const Placement of_b = seen_from(a.placement, b.placement);
  const Point normal =
      normalised(outward_of(first, triangles.a) - of_b.rotated(outward_of(second, triangles.b)));
  if (norm1(normal) == 0 || hints.footholds.size() == SupportHints::most_footholds) return false;
  // A corner of the smaller triangle is near the crossing, and slides there over the larger.
  const auto size_of = [](const Triangle& t) {
    return squared(t[1] - t[0]) + squared(t[2] - t[0]);
  };
  const bool is_a_larger =
      size_of(first.mesh.triangle(triangles.a)) > size_of(second.mesh.triangle(triangles.b));
  const PointPair start{{MeshPoint::amid(first, triangles.a, is_a_larger ? 7 : 1),
                         MeshPoint::amid(second, triangles.b, is_a_larger ? 1 : 7)},
                        normal};
  const std::optional<PointPair> found = walk_downhill(first, second, of_b, start, room);
  if (found) hints.footholds.push_back({*found, start});
  return found.has_value();
}

}  // namespace graze::detail
