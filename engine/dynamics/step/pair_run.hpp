#pragma once

#include <vector>

#include "dynamics/contact/body_pair.hpp"

namespace graze::detail {

/// Pairs that a group goes through many times. A heap's do not fit in the cache, and waiting for
/// them would take a fifth of its time, so a loop fetches those that come next.
class PairRun {
 public:
  class Iterator {
   public:
    using difference_type = std::ptrdiff_t;
    using value_type = BodyPair*;

    Iterator() = default;
    Iterator(BodyPair* const* at, BodyPair* const* end, bool fetches_points)
        : at_(at), end_(end), fetches_points_(fetches_points) {}

    BodyPair* operator*() const { return *at_; }
    bool operator==(const Iterator& other) const { return at_ == other.at_; }
    Iterator& operator++() {
      if (end_ - ++at_ <= ahead) return *this;
      at_[ahead]->prefetch(fetches_points_);
      if (fetches_points_) {
        at_[ahead / 2]->prefetch_points();
      } else {
        at_[ahead / 2]->prefetch_track();
      }
      return *this;
    }
    void operator++(int) { ++*this; }

   private:
    static constexpr int ahead = 8;

    BodyPair* const* at_ = nullptr;
    BodyPair* const* end_ = nullptr;
    bool fetches_points_ = false;
  };

  struct Part {
    Iterator begin() const { return first; }
    Iterator end() const { return last; }

    Iterator first, last;
  };

  explicit PairRun(bool fetches_points) : fetches_points_(fetches_points) {}

  void clear() { pairs_.clear(); }
  void push_back(BodyPair* pair) { pairs_.push_back(pair); }
  std::size_t size() const { return pairs_.size(); }
  BodyPair* operator[](std::size_t i) const { return pairs_[i]; }
  Iterator begin() const { return part(0, size()).begin(); }
  Iterator end() const { return part(0, size()).end(); }
  /// It reads no pair beyond its end, which another thread may be changing.
  Part part(std::size_t first, std::size_t last, bool fetches_points = false) const {
    BodyPair* const* stop = pairs_.data() + last;
    return {Iterator(pairs_.data() + first, stop, fetches_points || fetches_points_),
            Iterator(stop, stop, false)};
  }

 private:
  std::vector<BodyPair*> pairs_;
  bool fetches_points_;
};

}  // namespace graze::detail
