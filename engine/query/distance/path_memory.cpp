#include "query/distance/path_memory.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

namespace graze {
namespace detail {
namespace {

// After a move of more than this share of the smaller model's radius, nothing from the last pose is
// of use.
constexpr double longest_move = 0.1;

// After so many jumps in a row, it sits out so many queries.
constexpr int most_jumps = 8;
constexpr int queries_of_rest = 30;

// A front is made anew once its upkeep has cost this many times as much as making it did.
constexpr std::size_t most_upkeep = 16;

// What a query's distance may be too large by, as a share of the models' sizes and offset.
constexpr double answer_error = 0x1p-28;

}  // namespace

double PathMemory::longest_step() const {
  return longest_move * std::min(radii_[0], radii_[1]) * unit_;
}

void PathMemory::move_to(const PlacedModel& a, const PlacedModel& b) {
  const ModelFrame& frame_a = a.searched.frame;
  const ModelFrame& frame_b = b.searched.frame;
  // A model and its solid twin may have the same trees.
  const auto serial_of = [](const ModelData& data) {
    return 2 * data.trees.serial + (data.options.solid ? 1 : 0);
  };
  const std::array serials{serial_of(a.data), serial_of(b.data)};
  const bool is_new = serials != serials_;
  const double per_unit = std::min(frame_a.inverse_scale, frame_b.inverse_scale);
  if (is_new) {
    serials_ = serials;
    unit_ = std::max(frame_a.scale, frame_b.scale);
    radii_ = {length(per_unit * frame_a.bounds_half), length(per_unit * frame_b.bounds_half)};
    most_doubt_ = longest_step();
  }

  const Point offset = per_unit * (a.placement.to_world(frame_a.origin + frame_a.bounds_center) -
                                   b.placement.to_world(frame_b.origin + frame_b.bounds_center));
  const double rounding =
      per_unit * (world_rounding(frame_a, a.placement) + world_rounding(frame_b, b.placement));
  const double span = norm1(offset) + radii_[0] + radii_[1];
  RelativePose pose{
      {},
      b.placement.unrotated(offset),
      a.placement.unrotated(offset),
      4 * rounding + (16 * (a.placement.skew + b.placement.skew) + answer_error) * span};
  const Matrix& axes_b = b.placement.rotation;
  double squared_turn = 0;
  for (int i = 0; i < 3; ++i) {
    pose.rotation[i] = a.placement.unrotated({axes_b[0][i], axes_b[1][i], axes_b[2][i]});
    squared_turn += squared(pose.rotation[i] - pose_.rotation[i]);
  }
  // Two rotations take no unit vector further apart than this.
  const double turn = std::sqrt(squared_turn / 2);
  const double move = std::min(length(pose.a_from_b - pose_.a_from_b) + turn * radii_[0],
                               length(pose.b_from_a - pose_.b_from_a) + turn * radii_[1]) +
                      pose.error + pose_.error;
  pose_ = pose;

  // Where rounding exceeds the models' sizes, and so changes a search's unit, every move is a jump.
  has_jumped_ = is_new || !(move * unit_ <= longest_step());
  was_apart_ = !has_jumped_ && clearance_ >= 0;
  jumps_ = has_jumped_ ? jumps_ + 1 : 0;
  if (jumps_ == most_jumps) {
    // The first move after a rest spans all of it, so only the second tells.
    jumps_ -= 2;
    rest_ = queries_of_rest;
  }
  if (has_jumped_) {
    front_.clear();
    odometer_ = 0;
    clearance_ = unknown;
  } else {
    // The factors make both sums round to the safe side.
    odometer_ = (odometer_ + move * unit_) * (1 + 0x1p-51);
    clearance_ = (clearance_ - move * unit_) * (1 - 0x1p-51);
  }
}

SearchFront* PathMemory::front_for(double reach) {
  doubt_ = reach - clearance_;
  if (!was_apart_ || !(doubt_ <= most_doubt_)) {
    // So that a front which once gave up is tried again after some dozens of queries.
    most_doubt_ = std::min(1.02 * most_doubt_, longest_step());
    return nullptr;
  }
  if (front_.size() == 0) new_size_ = upkeep_ = 0;
  front_.set_budget(2 * usual_tests_ + 64);
  return &front_;
}

bool PathMemory::finish_front() {
  if (front_.has_given_up()) {
    front_.clear();
    most_doubt_ = std::max(doubt_, most_doubt_ / 8) / 2;
    return false;
  }
  if (new_size_ == 0) {
    new_size_ = front_.size();
    usual_tests_ = std::max(new_size_, usual_tests_ / 2);
    return true;
  }
  // A front only ever gets finer, also where the models have since parted, so it goes stale.
  // Looking through 32 of its pairs costs about as much as a test.
  upkeep_ += front_.tests() + front_.size() / 32;
  if (2 * front_.size() > 3 * new_size_ + 32 || upkeep_ > most_upkeep * new_size_ ||
      front_.tests() > new_size_)
    front_.clear();
  return true;
}

void PathMemory::note_answer(double distance, const Request& request) {
  const DistanceLimits& limits = request.limits;
  last_proof_ = unknown;
  if (distance > limits.cutoff) {
    last_proof_ = limits.cutoff;
    clearance_ = std::max(clearance_, limits.cutoff);
  } else if (distance > 0 && !request.any_will_do) {
    clearance_ = std::max({clearance_, distance - limits.allowed_error, 0.0});
  }
}

}  // namespace detail

QueryCache::QueryCache() noexcept = default;
QueryCache::QueryCache(QueryCache&& other) noexcept = default;
QueryCache& QueryCache::operator=(QueryCache&& other) noexcept = default;
QueryCache::~QueryCache() = default;

QueryCache::QueryCache(const QueryCache& other)
    : state_(other.state_),
      path_(other.path_ ? std::make_unique<detail::PathMemory>(*other.path_) : nullptr) {}

QueryCache& QueryCache::operator=(const QueryCache& other) {
  if (this != &other) *this = QueryCache(other);
  return *this;
}

std::size_t QueryCache::bytes() const { return sizeof *this + (path_ ? path_->bytes() : 0); }

}  // namespace graze
