// Each triangle is the top of a column. Blocks of cells, and blocks of those, form a tree that
// needs only their greatest heights to be stored.

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "shape/composite/grid.hpp"
#include "shape/composite/sample_checks.hpp"

namespace graze {
namespace detail {

/// The places from `begin` up to `end` in rows and columns.
struct GridRange {
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::uint32_t row = begin[1]; row < end[1]; ++row) {
      for (std::uint32_t column = begin[0]; column < end[0]; ++column) visit(column, row);
    }
  }

  std::array<std::uint32_t, 2> begin, end;  // Along x, and along y.
};

/// One level of the tree. A block is `1 << shift` cells wide along each axis.
struct BlockLevel {
  std::size_t index_of(std::uint32_t column, std::uint32_t row) const {
    return std::size_t{row} * count[0] + column;
  }

  /// What a block holds of a `finer` level.
  GridRange children(std::uint32_t column, std::uint32_t row, const BlockLevel& finer) const {
    const int along_x = shift[0] - finer.shift[0], along_y = shift[1] - finer.shift[1];
    return {{column << along_x, row << along_y},
            {std::min((column + 1) << along_x, finer.count[0]),
             std::min((row + 1) << along_y, finer.count[1])}};
  }

  std::array<std::uint32_t, 2> count;
  std::array<int, 2> shift;
};

/// For each level above the cells, a height for each block.
using BlockHeights = std::vector<std::vector<double>>;

namespace {

std::vector<double> sample_places(double size, std::size_t count) {
  std::vector<double> places(count);
  const auto steps = static_cast<double>(count - 1);
  for (std::size_t i = 0; i < count; ++i)
    places[i] = size * (static_cast<double>(i) - steps / 2) / steps;
  places.front() = -size / 2;
  places.back() = size / 2;
  return places;
}

void check_heights(std::size_t columns, const std::vector<double>& heights) {
  check_sample_count(heights.size(), "samples in a height field");
  if (columns < 2 || heights.size() / columns < 2 || heights.size() % columns != 0) {
    throw Error(ErrorCode::invalid_shape,
                "a height field needs at least 2 whole rows of at least 2 samples, but has " +
                    std::to_string(heights.size()) + " samples in all, for rows of " +
                    std::to_string(columns));
  }
  const auto bad =
      std::ranges::find_if(heights, [](double z) { return std::abs(z) > max_coordinate; });
  if (bad == heights.end()) return;
  const auto index = static_cast<std::size_t>(bad - heights.begin());
  throw Error(ErrorCode::invalid_shape,
              "the height in row " + std::to_string(index / columns) + ", column " +
                  std::to_string(index % columns) +
                  (std::isinf(*bad) ? " is infinite" : " is beyond 1e60"));
}

}  // namespace

class HeightFieldData final : public Grid {
 public:
  HeightFieldData(double size_x, double size_y, std::size_t columns, std::vector<double> given)
      : heights(std::move(given)) {
    check_heights(columns, heights);
    xs = sample_places(checked_spacing(size_x, "a height field's size along x"), columns);
    ys = sample_places(checked_spacing(size_y, "a height field's size along y"),
                       heights.size() / columns);
    heights.shrink_to_fit();
    cell_size_ = std::max(xs[1] - xs[0], ys[1] - ys[0]);
    plan_levels();
    per_cell_ = {cells().count[0] / size_x, cells().count[1] / size_y};
    highest_ = block_heights(1);
    if (highest_.back()[0] == -infinity)
      throw Error(ErrorCode::invalid_shape, "a height field has no cell with all four heights");
    double lowest = infinity;
    for (const double z : heights) lowest = z < lowest ? z : lowest;

    Summary& whole = own_summary();
    whole.part_count = 2 * cells().count[0] * cells().count[1];
    whole.top = {{xs.front(), ys.front(), lowest}, {xs.back(), ys.back(), highest_.back()[0]}};
    whole.is_sampled = whole.holds_sampled = true;
  }

  static const HeightFieldData& of(const HeightField& field) { return *field.data_; }

  std::size_t bytes() const {
    std::size_t numbers = heights.capacity() + xs.capacity() + ys.capacity();
    for (const auto& level : highest_) numbers += (lowest_.if_made() ? 2 : 1) * level.capacity();
    return sizeof *this + numbers * sizeof(double) + excerpt_bytes();
  }

  double cell_size() const override { return cell_size_; }

  /// A cell has two parts.
  std::uint32_t name_of(std::uint32_t index) const override { return index / 2; }

  Operand part_above(double floor, std::uint32_t index, const Placement& placement) const override {
    const std::uint32_t cell = name_of(index), width = cells().count[0];
    const auto [a, b, c] = top_triangle(cell % width, cell / width, index % 2);
    const double bottom = std::min({floor, a.z, b.z, c.z}) - cell_size_;
    return {Convex(Column{{a.x, b.x}, {b.y, c.y}, {a.z, b.z, c.z}, bottom, false}), placement};
  }

  /// A branch is a block: its level, and its column and row there.
  void open(const Branch& branch, double floor, BranchBoxes& boxes) const override {
    const BlockLevel* own =
        branch.data != nullptr ? static_cast<const BlockLevel*>(branch.data) : &levels_.back();
    const auto finer = static_cast<std::size_t>(own - levels_.data()) - 1;
    const GridRange children = own->children(branch.index, branch.detail, levels_[finer]);
    if (finer > 0) return add_blocks(finer, children, floor, boxes);
    children.for_each([&](std::uint32_t column, std::uint32_t row) {
      if (!has_cell(column, row)) return;
      const auto [first, along_x, along_y, last] = corner_heights(column, row);
      auto index = static_cast<std::uint32_t>(2 * cells().index_of(column, row));
      for (const double third : {along_x, along_y}) {
        const double top = std::max(std::max(first, last), third);
        boxes.add_part({xs[column], ys[row], std::min(floor, top)},
                       {xs[column + 1], ys[row + 1], top}, index++);
      }
    });
  }

  /// From the finest level of which the region meets at most 8 blocks.
  void open_near(const Bounds& region, double floor, BranchBoxes& boxes) const override {
    // In cells, and far more than the rounding of a sample's place.
    constexpr double margin = 0x1p-16;
    std::array<std::uint32_t, 2> first, last;
    for (int i = 0; i < 2; ++i) {
      const double start = summary().top->min[i], end = cells().count[i] - 1.0;
      const auto cell_at = [&](double x, double shift) {
        return static_cast<std::uint32_t>(
            std::min(std::max((x - start) * per_cell_[i] + shift, 0.0), end));
      };
      first[i] = cell_at(region.min[i], -margin);
      last[i] = cell_at(region.max[i], margin);
    }
    for (std::size_t level = 1;; ++level) {
      const auto [along_x, along_y] = levels_[level].shift;
      const GridRange range{{first[0] >> along_x, first[1] >> along_y},
                            {(last[0] >> along_x) + 1, (last[1] >> along_y) + 1}};
      if ((range.end[0] - range.begin[0]) * (range.end[1] - range.begin[1]) <=
          BranchBoxes::capacity)
        return add_blocks(level, range, floor, boxes);
    }
  }

  VolumeMoments moments() const override { return {.thickness = infinity}; }

  TriangleMesh surface(int /*segments*/) const override {
    if (part_count() > max_triangles)
      throw Error(ErrorCode::limit_exceeded, "the height field has more triangles than a mesh may");
    TriangleMesh mesh;
    std::vector<std::uint32_t> vertex_of(heights.size(), no_index);
    const auto vertex = [&](std::uint32_t column, std::uint32_t row) {
      std::uint32_t& index = vertex_of[row * xs.size() + column];
      if (index == no_index) {
        index = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.vertices.push_back(to_vec3(sample(column, row)));
      }
      return index;
    };
    GridRange{{0, 0}, cells().count}.for_each([&](std::uint32_t i, std::uint32_t j) {
      if (!has_cell(i, j)) return;
      mesh.triangles.push_back({vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1)});
      mesh.triangles.push_back({vertex(i + 1, j + 1), vertex(i, j + 1), vertex(i, j)});
    });
    return mesh;
  }

  Point nearest_way_out(const Point& inside) const override {
    WayOut best{inside, inside, infinity};
    for (const double x : {xs.front(), xs.back()}) best.offer({x, inside.y, inside.z});
    for (const double y : {ys.front(), ys.back()}) best.offer({inside.x, y, inside.z});
    find_way_out(lowest_.get([this] { return block_heights(-1); }), levels_.size() - 1, 0, 0, best);
    return best.point;
  }

  std::vector<double> heights;
  std::vector<double> xs, ys;  // Of the samples.

 private:
  const BlockLevel& cells() const { return levels_[0]; }

  Point sample(std::uint32_t column, std::uint32_t row) const {
    return {xs[column], ys[row], heights[row * xs.size() + column]};
  }
  std::array<double, 4> corner_heights(std::uint32_t column, std::uint32_t row) const {
    const double* near = &heights[row * xs.size() + column];
    return {near[0], near[1], near[xs.size()], near[xs.size() + 1]};
  }
  bool has_cell(std::uint32_t column, std::uint32_t row) const {
    const auto [a, b, c, d] = corner_heights(column, row);
    return !std::isnan(a + b + c + d);
  }

  /// Anticlockwise from above. The first edge runs along x, and the second along y.
  Triangle top_triangle(std::uint32_t column, std::uint32_t row, std::uint32_t half) const {
    return {sample(column + half, row + half), sample(column + 1 - half, row + half),
            sample(column + 1 - half, row + 1 - half)};
  }

  Bounds block_bounds(const BlockLevel& level, std::uint32_t column, std::uint32_t row, double low,
                      double high) const {
    const auto [begin, end] = level.children(column, row, cells());
    return {{xs[begin[0]], ys[begin[1]], low}, {xs[end[0]], ys[end[1]], high}};
  }

  void add_blocks(std::size_t level, const GridRange& range, double floor,
                  BranchBoxes& boxes) const {
    const BlockLevel& own = levels_[level];
    const double* tops = highest_[level - 1].data();
    range.for_each([&](std::uint32_t column, std::uint32_t row) {
      const double top = tops[own.index_of(column, row)];
      if (top == -infinity) return;
      const Bounds box = block_bounds(own, column, row, std::min(floor, top), top);
      boxes.add_branch(box.min, box.max, {&own, column, row});
      // A large field is seldom in the cache. These loads overlap, where those of `open` would not.
      if (level > 1) return;
      const double* corner =
          &heights[(std::size_t{row} << own.shift[1]) * xs.size() + (column << own.shift[0])];
      __builtin_prefetch(corner);
      __builtin_prefetch(corner + xs.size());
    });
  }

  /// The least blocks have 4 cells, and so 8 parts. Each other has 8 blocks, and is as square as
  /// it can be.
  void plan_levels() {
    BlockLevel level{
        {static_cast<std::uint32_t>(xs.size() - 1), static_cast<std::uint32_t>(ys.size() - 1)},
        {0, 0}};
    levels_.push_back(level);
    do {
      for (int i = levels_.size() == 1 ? 1 : 0; i < 3; ++i) {
        const bool is_wider =
            std::ldexp(xs[1] - xs[0], level.shift[0]) > std::ldexp(ys[1] - ys[0], level.shift[1]);
        const int axis = level.count[0] == 1 || (level.count[1] > 1 && is_wider) ? 1 : 0;
        level.count[axis] = (level.count[axis] + 1) / 2;
        ++level.shift[axis];
      }
      levels_.push_back(level);
    } while (level.count[0] > 1 || level.count[1] > 1);
  }

  /// The greatest height in each block, or with a `sign` of -1 the least. A hole is endlessly deep.
  BlockHeights block_heights(double sign) const {
    BlockHeights all(levels_.size() - 1);
    for (std::size_t level = 1; level < levels_.size(); ++level) {
      const BlockLevel &own = levels_[level], &finer = levels_[level - 1];
      const auto height_of = [&](std::uint32_t column, std::uint32_t row) {
        if (level > 1) return sign * all[level - 2][finer.index_of(column, row)];
        const auto [a, b, c, d] = corner_heights(column, row);
        return has_cell(column, row) ? std::max({sign * a, sign * b, sign * c, sign * d})
                                     : sign * -infinity;
      };
      all[level - 1].reserve(own.index_of(0, own.count[1]));
      GridRange{{0, 0}, own.count}.for_each([&](std::uint32_t column, std::uint32_t row) {
        double most = -infinity;
        own.children(column, row, finer).for_each([&](std::uint32_t i, std::uint32_t j) {
          most = std::max(most, height_of(i, j));
        });
        all[level - 1].push_back(sign * most);
      });
    }
    return all;
  }

  /// Offers what is above a block, or in its holes.
  void find_way_out(const BlockHeights& lowest, std::size_t level, std::uint32_t column,
                    std::uint32_t row, WayOut& best) const {
    struct Block {
      Point nearest;
      std::uint32_t column, row;
    };
    const BlockLevel& finer = levels_[level - 1];
    std::array<Block, BranchBoxes::capacity> blocks;
    std::size_t count = 0;
    levels_[level].children(column, row, finer).for_each([&](std::uint32_t i, std::uint32_t j) {
      const double low = level > 1        ? lowest[level - 2][finer.index_of(i, j)]
                         : has_cell(i, j) ? std::ranges::min(corner_heights(i, j))
                                          : -infinity;
      blocks[count++] = {best.nearest_in(block_bounds(finer, i, j, low, infinity)), i, j};
      if (squared(blocks[count - 1].nearest - best.from) < squared(blocks[0].nearest - best.from))
        std::swap(blocks[0], blocks[count - 1]);
    });
    for (const auto& [nearest, i, j] : std::span(blocks).first(count)) {
      if (!best.is_better(nearest)) continue;
      if (level > 1) {
        find_way_out(lowest, level - 1, i, j, best);
      } else if (!has_cell(i, j)) {
        best.offer(nearest);
      } else {
        for (const std::uint32_t half : {0, 1})
          best.offer(
              closest_point(Convex(top_triangle(i, j, half)), identity_placement, best.from));
      }
    }
  }

  /// Its x and y are in cells, and its least z is the floor.
  Bounds window_around(const Bounds& region) const override {
    // A field this small always has one window, unless that must be deeper.
    constexpr std::uint32_t most_whole_parts = 2048;
    const Bounds& top = *summary().top;
    const Point all{static_cast<double>(cells().count[0]), static_cast<double>(cells().count[1]),
                    0};
    const auto in_cells = [&](const Point& p) {
      const Point share{(p.x - top.min.x) / top.size().x, (p.y - top.min.y) / top.size().y, 0};
      return greater(lesser(product(share, all), all), {});
    };
    Bounds window{{}, all};
    if (part_count() > most_whole_parts) {
      window = snapped({in_cells(region.min), in_cells(region.max)});
      window.max = lesser(window.max, all);
    }
    const double width = cell_size_ * std::max(window.size().x, window.size().y);
    window.min.z = top.min.z - power_of_two_above(std::max(top.min.z - region.min.z, width / 2) +
                                                  0x1p-40 * std::abs(top.min.z));
    return window;
  }

  void add_surface(const Bounds& window, GridSurface& faces) const override {
    const auto whole = [](double cell) { return static_cast<std::uint32_t>(cell); };
    const GridRange range{{whole(window.min.x), whole(window.min.y)},
                          {whole(window.max.x), whole(window.max.y)}};
    const auto is_solid = [&](std::uint32_t i, std::uint32_t j) {
      return i >= range.begin[0] && i < range.end[0] && j >= range.begin[1] && j < range.end[1] &&
             has_cell(i, j);
    };
    std::size_t solid_cells = 0;
    range.for_each(
        [&](std::uint32_t i, std::uint32_t j) { solid_cells += has_cell(i, j) ? 1 : 0; });
    if (solid_cells == 0 || !faces.has_room_for(2 * solid_cells)) return;
    const bool has_holes = static_cast<double>(solid_cells) < window.size().x * window.size().y;

    const auto under = [&](const Point& p) { return Point{p.x, p.y, window.min.z}; };
    range.for_each([&](std::uint32_t i, std::uint32_t j) {
      if (!has_cell(i, j)) return;
      const auto name = static_cast<std::uint32_t>(cells().index_of(i, j));
      const std::array corners{sample(i, j), sample(i + 1, j), sample(i + 1, j + 1),
                               sample(i, j + 1)};
      const std::array is_buried{is_solid(i, j - 1), is_solid(i + 1, j), is_solid(i, j + 1),
                                 is_solid(i - 1, j)};
      faces.add_quad(corners, name);
      for (std::size_t side = 0; side < 4; ++side) {
        const Point &from = corners[side], &to = corners[(side + 1) % 4];
        if (!is_buried[side]) faces.add_quad({to, from, under(from), under(to)}, name);
      }
      if (has_holes) {
        faces.add_quad({under(corners[3]), under(corners[2]), under(corners[1]), under(corners[0])},
                       name);
      }
    });
    if (!has_holes) add_whole_floor(range, window.min.z, faces);
  }

  /// A strip between the two ways round the rim, from its least corner to its greatest.
  void add_whole_floor(const GridRange& range, double floor, GridSurface& faces) const {
    const auto &begin = range.begin, &end = range.end;
    const auto rim = [&](int first_axis, std::uint32_t steps) {
      std::array place = begin;
      place[first_axis] = std::min(begin[first_axis] + steps, end[first_axis]);
      place[1 - first_axis] += steps - (place[first_axis] - begin[first_axis]);
      return Point{xs[place[0]], ys[place[1]], floor};
    };
    const auto name = static_cast<std::uint32_t>(cells().index_of(begin[0], begin[1]));
    const std::uint32_t steps = (end[0] - begin[0]) + (end[1] - begin[1]);
    for (std::uint32_t i = 1; i < steps; ++i) {
      faces.add_triangle({rim(0, i - 1), rim(1, i), rim(0, i)}, name);
      faces.add_triangle({rim(1, i), rim(1, i + 1), rim(0, i)}, name);
    }
  }

  double cell_size_;
  std::array<double, 2> per_cell_;  // Cells in a unit of length, along x and y.
  std::vector<BlockLevel> levels_;  // From the cells up to the root.
  BlockHeights highest_;
  Lazy<BlockHeights> lowest_;
};

const Composite& composite_of(const HeightField& field) { return HeightFieldData::of(field); }

}  // namespace detail

HeightField::HeightField(double size_x, double size_y, std::size_t columns,
                         std::vector<double> heights)
    : data_(std::make_shared<const detail::HeightFieldData>(size_x, size_y, columns,
                                                            std::move(heights))) {}

double HeightField::size_x() const { return 2 * data_->xs.back(); }

double HeightField::size_y() const { return 2 * data_->ys.back(); }

std::size_t HeightField::columns() const { return data_->xs.size(); }

std::size_t HeightField::rows() const { return data_->ys.size(); }

const std::vector<double>& HeightField::heights() const { return data_->heights; }

std::size_t HeightField::bytes() const { return sizeof *this + data_->bytes(); }

}  // namespace graze
