#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "query/distance/request.hpp"
#include "shape/model/model_data.hpp"
#include "tree/nearest/search_front.hpp"

namespace graze::detail {

/// What a `QueryCache` knows of two models from earlier poses, and whether that is worth using.
/// Lengths are in the world's unit. docs/methods/exactness.md derives the bounds.
class PathMemory {
 public:
  /// Whether this query should leave the memory alone. On a path of nothing but jumps, only a few
  /// queries look whether it has become smooth.
  bool sits_out() {
    if (rest_ == 0) return false;
    --rest_;
    return true;
  }

  /// Begins a query. Other models, or a long move, make it forget.
  void move_to(const PlacedModel& a, const PlacedModel& b);

  /// No distance between the models has fallen by more than this has risen.
  double odometer() const { return odometer_; }

  /// Whether the models were apart, and have moved too little to meet. No surface has then crossed
  /// the other, so neither is inside the other now.
  bool stays_apart() const { return clearance_ > 0; }

  /// Whether the last nearest triangles are worth measuring again.
  bool may_be_within(double cutoff) const { return !has_jumped_ && cutoff > last_proof_; }

  /// The front to search for whatever is within `reach`, or null if the roots are a better start.
  SearchFront* front_for(double reach);
  /// After that search. Returns false if the front gave up, which leaves the search to the roots.
  bool finish_front();
  void note_search_from_roots(std::size_t tests) { usual_tests_ = tests; }

  /// Ends a query, whose search found this distance.
  void note_answer(double distance, const Request& request);

  std::size_t bytes() const { return sizeof *this + front_.heap_bytes(); }

 private:
  static constexpr double unknown = -std::numeric_limits<double>::infinity();

  /// The centres of two models' bounds and their axes, each as the other sees them.
  struct RelativePose {
    Matrix rotation{};
    Point a_from_b{}, b_from_a{};
    double error = 0;  // Of a distance that is worked from these.
  };

  double longest_step() const;

  std::array<std::uint64_t, 2> serials_{};
  std::array<double, 2> radii_{};  // In `unit_`, as the pose is.
  double unit_ = 0;
  RelativePose pose_;
  double odometer_ = 0;
  bool has_jumped_ = true;
  int jumps_ = 0;  // In a row.
  int rest_ = 0;   // The queries that are still to sit out.

  double clearance_ = unknown;   // The distance is at least this. Below 0 it bounds the overlap.
  double last_proof_ = unknown;  // The last query found nothing within this.
  bool was_apart_ = false;

  SearchFront front_;
  double doubt_ = 0;             // How far the present reach is beyond the clearance.
  double most_doubt_ = 0;        // With more, a front would cost more than it saves.
  std::size_t usual_tests_ = 0;  // Of a search from the roots.
  std::size_t new_size_ = 0;     // Of the front after its first search, or 0 before that.
  std::size_t upkeep_ = 0;       // The tests that it has cost since.
};

}  // namespace graze::detail
