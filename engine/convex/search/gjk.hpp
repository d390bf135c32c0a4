#pragma once

#include <optional>

#include "convex/search/pair.hpp"
#include "convex/search/simplex.hpp"

namespace graze::detail::convex {

/// When a search may stop short of full accuracy. All are distances between the cores.
struct Goal {
  double beyond = infinity;  ///< Once the distance is known to exceed this,
  double within = 0;         ///< or to be at most this,
  double error = 0;          ///< or is known to this much and exceeds `clear`.
  double clear = 0;
};

/// The distance between two cores, by the method of Gilbert, Johnson and Keerthi. A goal only cuts
/// the search short and never steers it, so that all queries on a pair agree.
class Gjk {
 public:
  /// `guess` is a normal of moderate length.
  Gjk(const Pair& pair, const Point& guess, const Goal& goal = {});

  /// Whether the cores overlap or are within rounding of it. The normal then means nothing.
  bool overlaps() const { return upper_ == 0; }
  double lower_bound() const { return lower_; }
  double upper_bound() const { return upper_; }
  /// The unit normal that gave the lower bound.
  const Point& best_normal() const { return best_normal_; }
  const Simplex& simplex() const { return simplex_; }

  Proximity proximity() const {
    return {upper_, normal_, finished_point_ ? *finished_point_ : simplex_.witness()};
  }

 private:
  bool finish_by_newton(const Pair& pair, const Point& start);

  Simplex simplex_;
  double lower_, upper_;
  Point normal_, best_normal_;
  std::optional<Point> finished_point_;
};

/// The signed distance of cores that GJK found to overlap. Moving `b` by the depth along the normal
/// always clears `a`.
Proximity penetration(const Pair& pair, const Gjk& gjk);

/// Turns a unit normal until the overlap along it is locally least.
Proximity descend(const Pair& pair, const Point& start);

}  // namespace graze::detail::convex
