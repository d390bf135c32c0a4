#pragma once

// A scene's queries, written once for any source of pairs.

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "graze/contacts.hpp"
#include "graze/distance.hpp"
#include "scene/body.hpp"
#include "scene/broad/box_pack.hpp"

namespace graze::detail {

/// The pairs that a query is about. Only `a` and `b` are called from TBB's threads.
class PairSource {
 public:
  /// Those whose regions are within `reach`, in the order of results.
  virtual std::vector<IndexPair> within(double reach) const = 0;
  /// The least gap between the regions of a pair, unless it exceeds `limit`.
  virtual std::optional<double> least_gap(double limit) const = 0;

  virtual BodyView a(IndexPair pair) const = 0;
  virtual BodyView b(IndexPair pair) const = 0;

 protected:
  ~PairSource() = default;
};

template <class Answer>
using Answered = std::pair<IndexPair, Answer>;

bool any_pair_collides(const PairSource& source);
std::vector<IndexPair> pairs_that_collide(const PairSource& source);
std::vector<Answered<Separation>> separations_within(const PairSource& source, double limit);
std::optional<Answered<Separation>> least_separation(const PairSource& source, double cutoff);
std::vector<Answered<std::vector<Contact>>> contacts_of_pairs(const PairSource& source,
                                                              const ContactOptions& options);

}  // namespace graze::detail
