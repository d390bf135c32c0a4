#include "support/cgal_oracle.hpp"

#include <CGAL/Gmpq.h>
#include <CGAL/Intersections_3/Point_3_Point_3.h>
#include <CGAL/Intersections_3/Point_3_Segment_3.h>
#include <CGAL/Intersections_3/Point_3_Triangle_3.h>
#include <CGAL/Intersections_3/Segment_3_Segment_3.h>
#include <CGAL/Intersections_3/Segment_3_Triangle_3.h>
#include <CGAL/Intersections_3/Triangle_3_Triangle_3.h>
#include <CGAL/Simple_cartesian.h>

#include <algorithm>
#include <variant>

namespace graze::test {
namespace {

// Rationals throughout: no filter that could share a mistake with ours.
using Kernel = CGAL::Simple_cartesian<CGAL::Gmpq>;
using Simplex = std::variant<Kernel::Point_3, Kernel::Segment_3, Kernel::Triangle_3>;

Kernel::Point_3 exact(const Corner& p) { return {p[0], p[1], p[2]}; }

/// CGAL takes no collapsed triangle, so those become what they really are.
Simplex simplex_of(Corners corners) {
  std::ranges::sort(corners);
  Kernel::Point_3 low = exact(corners[0]);
  const Kernel::Point_3 middle = exact(corners[1]);
  const Kernel::Point_3 high = exact(corners[2]);
  if (low == high) return low;
  if (CGAL::collinear(low, middle, high)) return Kernel::Segment_3(low, high);
  return Kernel::Triangle_3(low, middle, high);
}

}  // namespace

int oracle_orientation(const Corner& a, const Corner& b, const Corner& c, const Corner& d) {
  return CGAL::orientation(exact(a), exact(b), exact(c), exact(d));
}

bool oracle_triangles_meet(const Corners& a, const Corners& b) {
  return std::visit([](const auto& x, const auto& y) -> bool { return CGAL::do_intersect(x, y); },
                    simplex_of(a), simplex_of(b));
}

}  // namespace graze::test
