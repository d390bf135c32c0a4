#pragma once

// The shells of a mesh and the parts of a composite are searched one by one, but only the outside
// of their union can be touched. A point and its normal are exposed if a small ball can touch the
// union there, or beside that towards the other shape. Otherwise they are buried, as are the faces
// between two flush tiles and the edges along their seam.

#include <array>
#include <cstddef>
#include <span>

#include "base/function_ref.hpp"
#include "query/contacts/candidate.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

class Seams {
 public:
  /// Whether the shape on one side has a piece within `reach` of a point, besides the candidate's.
  using SeamTest = FunctionRef<bool(int side, const Candidate&, const Point& point, double reach)>;

  /// The ball is as large as the deepest of the candidates. The test must outlive this.
  Seams(const Operand& a, const Operand& b, std::span<const Candidate> candidates,
        const Lengths& lengths, SeamTest is_at_seam);

  /// Moves the buried candidates, of those from `first` on, to the result. The nearest points of
  /// shapes that are apart always stay.
  Candidates take_buried(Candidates& found, std::size_t first) const;

 private:
  void keep_deepest_of_alike(Candidates& found, std::size_t first) const;
  bool is_buried(int side, const Candidate& candidate) const;
  bool ball_touches(int side, const Point& point, const Point& normal) const;

  std::array<const Operand*, 2> shapes_;
  const Lengths& lengths_;
  SeamTest is_at_seam_;
  double radius_;  // Of the ball. Steps and cracks that are finer count as flush.
};

/// Drops the candidates from `first` on that are buried between the shells of a mesh. Only a side
/// that is a mesh may have a seam.
void drop_buried_in_meshes(const Operand& a, const Operand& b,
                           const std::array<bool, 2>& may_have_seam, const Lengths& lengths,
                           Candidates& found, std::size_t first);

}  // namespace graze::detail
