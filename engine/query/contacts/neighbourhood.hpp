#pragma once

// A mesh, as b, and another shape, where they come close. Each question may shift b a little.

#include <cstddef>
#include <memory>
#include <span>

#include "query/contacts/candidate.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

/// How many pairs of pieces `Neighbourhood::gather` may list.
enum class Effort {
  brief,    // About as many as take longer to search than the depth of the whole shapes does.
  lengthy,  // About as many as a surface has that lies along the other.
  unbounded,
};

class Neighbourhood {
 public:
  /// Gaps between these are wanted. A feature that is sunk may lie beside its partner by as much.
  struct Gaps {
    double least, most;
    double beside = 1;  // The share of that.
  };

  virtual ~Neighbourhood() = default;

  /// Lists the pairs of pieces within `reach` of each other. The other questions hold for shifts no
  /// longer than that. Returns false if there are too many, and the list is then of no use.
  virtual bool gather(double reach, Effort effort) = 0;
  /// Whether the whole of the last reach was searched, and holds no pair.
  virtual bool is_empty() const = 0;
  /// Whether any two pieces share a point.
  virtual bool meets(const Point& shift) = 0;
  /// Whether each two pieces that share a point are parted by one of the shifts.
  virtual bool is_each_parted(std::span<const Point> shifts) const = 0;
  /// Whether both shapes have an inside.
  virtual bool is_solid() const = 0;
  /// Whether one shape has a point within a solid on the other side.
  virtual bool is_enclosed(const Point& shift) const = 0;
  /// Whether the features that were found sunk, with no shift, leave no doubt that every way out is
  /// at least this long.
  virtual bool confirms_depth(double depth) const = 0;
  /// Adds the features that face each other, also those with a gap beyond the reach of the list.
  /// Points and gaps are those after the shift.
  virtual void find(const Point& shift, const Gaps& gaps, Candidates& found) = 0;
  /// Drops those from `first` on that lie between the shells of a mesh.
  virtual void drop_buried(const Point& shift, Candidates& found, std::size_t first) const = 0;
};

std::unique_ptr<Neighbourhood> neighbourhood_of(const PlacedModel& a, const PlacedModel& b,
                                                const Lengths& lengths);
std::unique_ptr<Neighbourhood> neighbourhood_of(const PlacedConvex& a, const PlacedModel& b,
                                                const Lengths& lengths);

}  // namespace graze::detail
