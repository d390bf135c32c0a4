#include "query/bundles/bundle_search.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/direction.hpp"
#include "convex/convex.hpp"
#include "geometry/orientation.hpp"
#include "mesh/bundles.hpp"

namespace graze::detail {
namespace {

Point unit_normal_of(const Triangle& t) { return unit_or_x(cross(t[1] - t[0], t[2] - t[0])); }

Point corner_sum(const Triangle& t) { return t[0] + t[1] + t[2]; }

/// How far the members' corners reach along a direction.
struct Outermost {
  Outermost(MemberSpan members, const Point& along) : direction(along), top(members[0].corners) {
    // Each corner is measured from its like, so that rounding follows their small differences.
    const Triangle& first = members[0].corners;
    Point low{}, high{};
    for (const BundleMember& member : members) {
      for (int k = 0; k < 3; ++k) {
        const Point offset = member.corners[k] - first[k];
        const double height = dot(direction, offset);
        if (height > high[k]) top[k] = member.corners[k];
        low[k] = std::min(low[k], height);
        high[k] = std::max(high[k], height);
        scatter = std::max(scatter, norm1(offset));
      }
    }
    loosest_corner = greatest_axis(high - low);
    spread = greatest_coordinate(high - low);
  }

  Point direction;
  Triangle top;  // The furthest of each corner.
  int loosest_corner;
  double spread;       // Of that corner, along the direction.
  double scatter = 0;  // No corner is further from the first member's.
};

/// No member of `a` is nearer to one of `b` than this. Their unit directions are opposite.
double least_gap(const Outermost& a, const Outermost& b) {
  double gap = infinity, size = a.scatter + b.scatter;
  for (const Point& p : a.top) {
    for (const Point& q : b.top) {
      gap = std::min(gap, dot(a.direction, q - p));
      size = std::max(size, norm1(q - p));
    }
  }
  // A height takes four roundings, a top is chosen between two, and the direction has its own.
  return gap - 0x1p-48 * size - 0x1p-1000;
}

/// The half that reaches further comes first.
std::pair<MemberSpan, MemberSpan> split_at_median(MemberSpan members, const Outermost& outermost) {
  const int k = outermost.loosest_corner;
  const auto half = static_cast<std::ptrdiff_t>(members.size() / 2);
  std::ranges::nth_element(members, members.begin() + half, {}, [&](const BundleMember& member) {
    return dot(outermost.direction, outermost.top[k] - member.corners[k]);
  });
  return {members.first(half), members.subspan(half)};
}

/// Each step of a search reads all members of both sides, so neither may stay much the larger.
std::array<std::pair<MemberSpan, MemberSpan>, 2> halve_looser(MemberSpan a, const Outermost& of_a,
                                                              MemberSpan b, const Outermost& of_b) {
  if (a.size() > 2 * b.size() || (b.size() <= 2 * a.size() && of_a.spread >= of_b.spread)) {
    const auto [near, far] = split_at_median(a, of_a);
    return {{{near, b}, {far, b}}};
  }
  const auto [near, far] = split_at_median(b, of_b);
  return {{{a, near}, {a, far}}};
}

/// The corners that every member of both sides has.
std::vector<Point> common_corners(MemberSpan a, MemberSpan b) {
  std::vector<Point> common;
  for (const Point& corner : a[0].corners) {
    const auto has_it = [&](const BundleMember& member) {
      return std::ranges::find(member.corners, corner) != member.corners.end();
    };
    if (std::ranges::all_of(b, has_it) && std::ranges::all_of(a, has_it)) common.push_back(corner);
  }
  return common;
}

/// Whether, exactly, `b` is to one side of the plane but for the `common` corners, and none of `a`
/// is. Any two then meet only in those corners, or in their edge.
bool is_parted_by(const Triangle& plane, MemberSpan a, MemberSpan b,
                  std::span<const Point> common) {
  int side = 0;
  for (const BundleMember& member : b) {
    const std::array<int, 3> sides = sides_of_plane(plane, member.corners);
    for (int k = 0; k < 3; ++k) {
      if (std::ranges::find(common, member.corners[k]) != common.end()) continue;
      if (sides[k] == 0 || sides[k] == -side) return false;
      side = sides[k];
    }
  }
  return side != 0 && std::ranges::none_of(a, [&](const BundleMember& member) {
           return std::ranges::count(sides_of_plane(plane, member.corners), side) > 0;
         });
}

/// For triangles that lie side by side round one or two common corners.
bool is_parted_at(std::span<const Point> common, MemberSpan a, MemberSpan b) {
  const Point& pivot = common[0];
  const auto heading = [&](const Triangle& t) {
    if (common.size() == 1)
      return normalised(normalised(t[0] - pivot) + normalised(t[1] - pivot) +
                        normalised(t[2] - pivot));
    const Point edge = normalised(common[1] - pivot);
    return normalised(cross(edge, cross(corner_sum(t) - 3 * pivot, edge)));
  };
  const Point normal = unit_or_x(heading(b[0].corners) - heading(a[0].corners));
  const double size = norm1(corner_sum(a[0].corners) - 3 * pivot);
  const Point second = common.size() > 1 ? common[1] : pivot + size * tangents(normal)[0];
  return is_parted_by({pivot, second, pivot + cross(normal, second - pivot)}, a, b, common);
}

/// The normal of a plane between the tops of two sides.
Point normal_between(const Outermost& a, const Outermost& b) {
  return signed_distance(Convex(a.top), identity_placement, Convex(b.top), identity_placement)
      .normal;
}

Point heading_between(MemberSpan a, MemberSpan b) {
  return unit_or_x(corner_sum(b[0].corners) - corner_sum(a[0].corners));
}

/// Functions return whether to stop.
class BundleSearch {
 public:
  BundleSearch(const double& reach, MemberOffer offer) : reach_(reach), offer_(offer) {}

  bool within(MemberSpan members) const {
    if (members.size() < 2) return false;
    const auto [upper, lower] =
        split_at_median(members, {members, unit_normal_of(members[0].corners)});
    return within(upper) || within(lower) || in_layers(lower, upper);
  }

  /// For one mesh. Unless most of a bundle's own pairs cross, it is a stack of layers, so it is
  /// halved between those.
  bool in_layers(MemberSpan a, MemberSpan b) const {
    if (are_few(a, b)) return offer_all(a, b);
    const std::vector<Point> common = common_corners(a, b);
    const auto clears = [&](const Outermost& upwards, MemberSpan own, MemberSpan other) {
      return is_parted_by(upwards.top, own, other, common) ||
             is_parted_by(Outermost(own, -upwards.direction).top, own, other, common);
    };
    const Outermost of_a(a, unit_normal_of(a[0].corners)), of_b(b, unit_normal_of(b[0].corners));
    if (clears(of_a, a, b) || clears(of_b, b, a)) return false;
    if (common.empty()) {
      const Point guess = heading_between(a, b);
      const Point normal = normal_between({a, guess}, {b, -guess});
      if (least_gap({a, normal}, {b, -normal}) > 0) return false;
    } else if (is_parted_at(common, a, b)) {
      return false;
    }
    return in_halves(a, of_a, b, of_b, [&](MemberSpan x, MemberSpan y) { return in_layers(x, y); });
  }

  /// For two meshes. `guess` is a unit vector from `a` towards `b`.
  bool between(MemberSpan a, MemberSpan b, const Point& guess) const {
    if (are_few(a, b)) return offer_all(a, b);
    const Outermost rough_a(a, guess), rough_b(b, -guess);
    if (least_gap(rough_a, rough_b) > reach_) return false;
    const Point normal = normal_between(rough_a, rough_b);
    const Outermost of_a(a, normal), of_b(b, -normal);
    if (least_gap(of_a, of_b) > reach_) return false;
    // Where the members' scatter still swings the normal, it is that scatter which must shrink.
    const auto loosest = [](MemberSpan members, const Outermost& along, const Point& swing) {
      const Outermost across(members, swing);
      return across.spread > along.spread ? across : along;
    };
    return in_halves(a, loosest(a, of_a, normal - guess), b, loosest(b, of_b, guess - normal),
                     [&](MemberSpan x, MemberSpan y) { return between(x, y, normal); });
  }

 private:
  /// Measuring a distance costs several times as much as a test for contact.
  bool are_few(MemberSpan a, MemberSpan b) const {
    return a.size() * b.size() <= (reach_ > 0 ? 8 : 32);
  }

  bool offer_all(MemberSpan a, MemberSpan b) const {
    for (const BundleMember& first : a) {
      for (const BundleMember& second : b) {
        if (offer_(first.index, second.index)) return true;
      }
    }
    return false;
  }

  template <class Search>
  static bool in_halves(MemberSpan a, const Outermost& of_a, MemberSpan b, const Outermost& of_b,
                        const Search& search) {
    const auto [near, far] = halve_looser(a, of_a, b, of_b);
    return search(near.first, near.second) || search(far.first, far.second);
  }

  const double& reach_;
  MemberOffer offer_;
};

constexpr double in_contact = 0;

}  // namespace

Bundle placed_bundle(const PlacedMesh& mesh, std::span<const std::uint32_t> triangles) {
  Bundle bundle;
  bundle.reserve(triangles.size());
  for (const std::uint32_t triangle : triangles)
    bundle.push_back({mesh.triangle(triangle), triangle});
  const Triangle leader = bundle[0].corners;
  for (BundleMember& member : bundle)
    member.corners = aligned_with(leader, member.corners).value_or(member.corners);
  return bundle;
}

std::array<std::pair<MemberSpan, MemberSpan>, 2> halve_facing(MemberSpan a, const Point& along_a,
                                                              MemberSpan b, const Point& along_b) {
  return halve_looser(a, {a, along_a}, b, {b, along_b});
}

bool search_within(Bundle& bundle, MemberOffer offer) {
  return BundleSearch(in_contact, offer).within(bundle);
}

bool search_neighbours(Bundle& a, Bundle& b, MemberOffer offer) {
  return BundleSearch(in_contact, offer).in_layers(a, b);
}

bool search_between(Bundle& a, Bundle& b, const double& reach, MemberOffer offer) {
  return BundleSearch(reach, offer).between(a, b, heading_between(a, b));
}

}  // namespace graze::detail
