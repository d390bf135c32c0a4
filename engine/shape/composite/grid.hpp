#pragma once

// The cells of a grid share faces that nothing can touch. So contacts and depths are not taken cell
// by cell, but on an excerpt: the outer surface of the cells in a window, as a solid mesh.

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "shape/composite/composite.hpp"

namespace graze::detail {

/// Collects triangles, anticlockwise from outside, until there are too many.
class GridSurface {
 public:
  explicit GridSurface(std::size_t most_triangles) : most_triangles_(most_triangles) {}

  /// `name` is what results call the part that it bounds.
  void add_triangle(const Triangle& corners, std::uint32_t name);
  void add_quad(const std::array<Point, 4>& corners, std::uint32_t name);

  /// Whether `more` triangles would still fit. If not, it is full from now on.
  bool has_room_for(std::size_t more) {
    is_full_ |= names.size() + more > most_triangles_;
    return !is_full_;
  }
  bool is_full() const { return is_full_; }

  TriangleMesh mesh;
  std::vector<std::uint32_t> names;  // By triangle.

 private:
  std::size_t most_triangles_;
  bool is_full_ = false;
};

struct Excerpt {
  Model model;
  std::vector<std::uint32_t> names;  // For each triangle, what results call its part.
};

/// The nearest point outside a solid that a search has found so far.
struct WayOut {
  Point nearest_in(const Bounds& box) const { return greater(box.min, lesser(box.max, from)); }
  bool is_better(const Point& outside) const { return squared(outside - from) < squared_length; }
  void offer(const Point& outside) {
    if (is_better(outside)) *this = {from, outside, squared(outside - from)};
  }

  Point from, point;
  double squared_length;
};

class Grid : public Composite {
 public:
  /// In triangles. One this large takes seconds to make, and one that only grows in search of a
  /// way out is given up sooner.
  static constexpr std::size_t largest_excerpt = std::size_t{1} << 22;
  static constexpr std::size_t largest_grown_excerpt = std::size_t{1} << 18;

  const Grid* grid() const final { return this; }

  /// The longest side of a cell.
  virtual double cell_size() const = 0;

  /// For a point in the solid, the nearest of the surface. Both are in the grid's frame.
  virtual Point nearest_way_out(const Point& inside) const = 0;

  /// A solid that lies within the grid's, and is all of it within `region` of the grid's frame. It
  /// is null if that holds nothing, or takes more than `most_triangles`. Recent ones are kept,
  /// which changes no answer.
  std::shared_ptr<const Excerpt> excerpt(const Bounds& region, std::size_t most_triangles) const;

 protected:
  /// A window that holds the region, in whatever terms `add_surface` wants.
  virtual Bounds window_around(const Bounds& region) const = 0;
  /// Adds the closed surface of what lies in a window.
  virtual void add_surface(const Bounds& window, GridSurface& surface) const = 0;

  /// Widens a box, which is measured in cells, to a coarser grid. A body that moves a little then
  /// keeps its window.
  static Bounds snapped(const Bounds& cells);

  std::size_t excerpt_bytes() const;

 private:
  using Window = std::array<Point, 2>;
  using Kept = std::list<std::pair<Window, std::shared_ptr<const Excerpt>>>;

  std::shared_ptr<const Excerpt> find_kept(const Window& window) const;
  void keep(const Window& window, const std::shared_ptr<const Excerpt>& made) const;

  mutable std::mutex mutex_;
  mutable Kept kept_;  // The last used first.
  mutable std::map<Window, Kept::iterator> places_;
  mutable std::size_t kept_triangles_ = 0;
};

}  // namespace graze::detail
