#pragma once

// Searches one surface for a point that is far from another, on a given side of it.
//
// The search holds a level, and cuts each triangle into convex pieces. What lies within the level
// of one triangle of the target is cut away; a piece that comes near no triangle lies wholly on one
// side, which its middle tells. So the work follows the number of triangles and not their size over
// the level, even where large faces are flush. A point beyond the level raises it.

#include <functional>
#include <optional>
#include <vector>

#include "query/clash/surface.hpp"

namespace graze::detail::clash {

struct FarPoint {
  Point point;
  double distance;
};

inline double depth_of(const std::optional<FarPoint>& deepest) {
  return deepest ? deepest->distance : 0;
}

enum class Side { inside, outside, either };

/// Lengths, rising. None may be below 2^-34 of the coordinates that the search meets, or 2^-43 of
/// those in the world.
struct SearchLevels {
  static SearchLevels only(double level) { return {level, level, level}; }

  double sampled;   // Points beyond this are kept if the search happens on them.
  double searched;  // If any is beyond this, the farthest is found, to within 0.2%.
  double enough;    // The search ends soon after a point beyond this; at once if all are equal.
                    // If it is infinite, the search also climbs from what it finds inside.
};

class FarPointSearch {
 public:
  FarPointSearch(const Surface& target, Side side, const SearchLevels& levels);

  void try_point(const Point& point);

  /// Tries the source's surface, and its inside if it is solid.
  void try_part(const Surface& source) { search(source, source.is_solid(), {}); }

  /// Tells whether a point counts, from the normal there. If not, neither does the piece around it.
  using Filter = std::function<bool(const Point& point, const Point& normal)>;
  void try_surface(const Surface& source, const Filter& counts = {}) {
    search(source, false, counts);
  }

  const std::optional<FarPoint>& best() const { return best_; }
  bool has_enough() const { return best_ && best_->distance > enough_; }

 private:
  bool is_done() const { return has_enough() && spare_pieces_ <= 0; }
  bool is_wanted(const Point& point) const;
  /// The first triangle that shows it ends the walk, so this is cheaper than a ray.
  bool is_nearer_than_best(const Point& point) const;
  /// Whether the target's triangle of the same index is too near for any point of this to count.
  bool has_twin(const Surface& source, std::uint32_t triangle) const;
  void search(const Surface& source, bool with_inside, const Filter& counts);
  void try_inside_beside(const Surface& source, const Point& point, const Facet& facet);
  bool may_hold_wanted_point(const TurnedBox& box) const;

  /// Drops the piece or cuts it up, unless its middle is wanted and has no triangle `near`.
  bool reduce(Polygon& piece, const Point& middle, const std::optional<NearestFacet>& near);
  /// A corner that is too far from the facet for the piece to be dropped, or null.
  const Point* stray_corner(const Polygon& piece, const Facet& facet) const;

  /// Returns false unless the piece enters the prism, whose sizes are multiples of the level.
  bool cut_away_prism(Polygon& piece, const Facet& facet, double height, double margin);
  void cut_at_crossing(Polygon& piece);
  void cut_along_tangent(Polygon& piece, const Facet& facet, const Point& corner);
  void keep(Polygon piece);

  const Surface& target_;
  Side side_;
  double best_distance_, level_, enough_;
  int spare_pieces_;  // Spent, once there is enough, on a point that shows the place better.
  std::optional<FarPoint> best_;
  std::vector<Polygon> pieces_;
};

}  // namespace graze::detail::clash
