#pragma once

// A mesh against a convex shape or another mesh: first by their nearby features, and where those
// leave a doubt, by the depth of the whole shapes.

#include <cstddef>

#include "query/contacts/candidate.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

class MeshContacts {
 public:
  MeshContacts(const Operand& a, const Operand& b, const Lengths& lengths, Candidates& found)
      : a_(a), b_(b), lengths_(lengths), found_(found) {}

  /// The arguments are the two operands, as what they are.
  void add(const PlacedConvex& a, const PlacedModel& b) const;
  void add(const PlacedModel& a, const PlacedModel& b) const;

 private:
  template <class Placed>
  bool try_adding(const Placed& a, const PlacedModel& b, const Lengths& lengths,
                  std::size_t most_pairs) const;
  Point escape_of(const ConvexSeparation& overlap) const;

  const Operand& a_;
  const Operand& b_;
  const Lengths& lengths_;
  Candidates& found_;
};

}  // namespace graze::detail
