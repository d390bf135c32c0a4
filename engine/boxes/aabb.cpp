// The parts of `Aabb` that do not depend on its dimension.

#include "graze/aabb.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <string>

#include "geometry/exact_sum.hpp"

namespace graze::detail {
namespace {

// In full, since limits may be reversed by their last digit.
std::string shortest_digits(double value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

// A moment of a sweep, without rounding. `travel` is positive, and `gap` from 0 to twice that.
struct SweepTime {
  TwoTerms gap, travel;

  double rounded() const { return gap.high / travel.high; }
};

bool is_earlier(const SweepTime& a, const SweepTime& b) {
  // Each quotient is at most 2 and within 3 roundings, so their difference errs by under 2e-15.
  const double lead = b.rounded() - a.rounded();
  if (std::abs(lead) > 2e-15) return lead > 0;
  ExactSum sum;
  sum.add_product(b.gap, a.travel, TwoTerms{1, 0});
  sum.add_product(a.gap, b.travel, TwoTerms{-1, 0});
  return sum.sign() > 0;
}

AxisSweep mirrored(const AxisSweep& s) {
  return {-s.mover_max, -s.mover_min, -s.obstacle_max, -s.obstacle_min, -s.start, -s.end};
}

// For boxes that start in contact. Among equal depths it takes the face that the move presses on
// least, so that a box on the rim of another is seen to slide past or leave.
AxisHit shallowest_face(std::span<const AxisSweep> axes) {
  AxisHit face{0, 0, 1};
  std::pair least{unbounded, unbounded};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    for (const double sign : {-1.0, 1.0}) {
      const AxisSweep s = sign > 0 ? axes[axis] : mirrored(axes[axis]);
      const std::pair depth_and_push{s.mover_max - s.obstacle_min, s.end - s.start};
      if (depth_and_push >= least) continue;
      least = depth_and_push;
      face = {0, static_cast<int>(axis), sign};
    }
  }
  return face;
}

}  // namespace

std::optional<AxisHit> first_axis_hit(std::span<const AxisSweep> axes) {
  SweepTime last_entry{{0, 0}, {1, 0}};
  SweepTime first_exit{{1, 0}, {1, 0}};
  std::optional<AxisHit> hit;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const bool forwards = axes[axis].end >= axes[axis].start;
    const AxisSweep s = forwards ? axes[axis] : mirrored(axes[axis]);
    const TwoTerms travel = exact_difference(s.end, s.start);
    const SweepTime entry{exact_difference(s.obstacle_min, s.mover_max), travel};
    const SweepTime exit{exact_difference(s.obstacle_max, s.mover_min), travel};
    // Comparing with twice the travel also sets aside infinite gaps and axes at rest.
    if (exit.gap.high < 0 || entry.gap.high > 2 * travel.high) return std::nullopt;
    if (exit.gap.high < 2 * travel.high && is_earlier(exit, first_exit)) first_exit = exit;
    if (entry.gap.high > 0 && is_earlier(last_entry, entry)) {
      last_entry = entry;
      hit = {entry.rounded(), static_cast<int>(axis), forwards ? 1.0 : -1.0};
    }
  }
  if (!hit) return shallowest_face(axes);
  return is_earlier(first_exit, last_entry) ? std::nullopt : hit;
}

std::vector<std::size_t> rank_scores(const std::vector<double>& scores) {
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (!std::isnan(scores[i])) continue;
    throw Error(ErrorCode::invalid_argument, "score " + std::to_string(i) + " is NaN");
  }
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return scores[a] > scores[b]; });
  return order;
}

double move_reaching(double from, double to) {
  const double move = to - from;
  return from + move < to ? std::nextafter(move, unbounded) : move;
}

void refuse_limits(int axis, double min, double max) {
  const char* cause = "hold no finite number";
  if (min > max) cause = "are reversed";
  if (std::isunordered(min, max)) cause = "hold a NaN";
  throw Error(ErrorCode::invalid_shape, "a box's limits [" + shortest_digits(min) + ", " +
                                            shortest_digits(max) + "] on axis " +
                                            std::to_string(axis) + " " + cause);
}

void refuse_number(ErrorCode code, const char* name, double value, const char* rule) {
  throw Error(code, std::string(name) + " is " + shortest_digits(value) + "; it must be " + rule);
}

void check_same_count(std::size_t boxes, std::size_t others, const char* others_name) {
  if (boxes == others) return;
  throw Error(ErrorCode::invalid_argument, "there are " + std::to_string(boxes) + " boxes but " +
                                               std::to_string(others) + " " + others_name);
}

}  // namespace graze::detail
