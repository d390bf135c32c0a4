// The stages of the search for a depth. They end as soon as a move is proved the shortest.
// - Branch and bound on the obstacles' faces solves shallow overlaps, and gives a lower bound.
// - An exact fit shows when the meshes part once both are shrunk a little.
// - The first starts lie along the area vector of the crossing curves, and beyond the hulls. What
//   lies wholly within a solid starts from the nearest point of its surface.
// - Where room is tight, the origin is projected onto the faces that this vector presses on.
// - Further starts are spread just within the best move so far. In a deep overlap, blocked ones
//   follow the push to a pocket, and branch and bound goes on for as long as it may yet finish.
// Each free start slides towards the origin, and `intersects` confirms each better move.

#include "query/depth/stages.hpp"

#include <algorithm>

#include "query/depth/cells.hpp"
#include "query/depth/exact_fit.hpp"
#include "query/depth/pockets.hpp"

namespace graze::detail::depth {
namespace {

// What each stage may spend, in the units of `MoveSpace::work`.
constexpr std::size_t first_cells_work = 256;
constexpr std::size_t second_cells_work = 1024;
constexpr std::size_t fit_work = 256;
constexpr std::size_t pocket_work_of_a_start = 3072;
constexpr std::size_t cells_work_of_a_start = 512;
// Among the starts, branch and bound gets the first amount, and then goes on unless it seems to
// need more than the second.
constexpr std::size_t trial_cells_work = 2048;
constexpr double hopeless_cells_work = 1 << 17;

// An overlap is deep if its best move exceeds this share of the smaller shape's size. It takes less
// if the shapes are tangled, so that the push leads elsewhere.
constexpr double deep_share = 0.2, deep_share_of_tangle = 1.0 / 32;

// With no more obstacles than this at the origin, every stage is cheap enough to try.
constexpr std::size_t few_obstacles = 64;

// Before a touch is taken for an exact fit, this many directions must fail to end it.
constexpr std::uint32_t tries_round_a_touch = 128;

// A move into an exact fit is preferred to a free one that is this many times as long.
constexpr double fit_preference = 8;

class EscapeSearch {
 public:
  EscapeSearch(MoveSpace& space, double longest)
      : space_(space), cells_(space, space.clearance), shortest_(longest) {}

  std::optional<Escape> run(std::uint32_t starts) {
    if (space_.are_convex() && offer(opening_beyond_hulls(space_))) return best_;
    const std::size_t obstacle_count = space_.obstacles_at(no_move).size();
    const Way hardest = deepest(space_.obstacles_at(no_move), no_move).way;
    const bool may_only_touch = std::abs(hardest.length) <= fit_tolerance(space_);
    if (may_only_touch) offer(opening_off_flush_faces(space_));
    if (!is_touch()) search_cells(first_cells_work);
    if (is_touch()) return best_;
    if (may_only_touch && at_most_touch(space_, no_move)) return from_touch(hardest.wall, starts);

    bool may_be_tight = obstacle_count <= few_obstacles || is_proved();
    bool is_tangled = false;
    if (!is_proved()) {
      const std::optional<Point> push = push_direction(space_.obstacles_at(no_move), no_move);
      start_from_outside(push, hardest.length);
      if (obstacle_count == 0 && best_) {
        if (const auto start = start_at_nearest_surface(space_, limit())) descend_from(*start);
      }
      const bool is_hemmed = is_hemmed_in(push);
      may_be_tight = may_be_tight || is_hemmed;
      // The push on a convex shape is that of one triangle, and turns at every bump.
      is_tangled = is_hemmed && are_all_of_triangles(space_.obstacles_at(no_move));
      if (may_be_tight && !is_proved()) start_from_inside();
      if (may_be_tight || cells_.lower_bound() > shortest_ / 2) search_cells(second_cells_work);
    }
    if (may_be_tight && !fit_ && hardest.length < fit_limit())
      offer_fit(CellSearch(space_, -fit_tolerance(space_) / 4).next(fit_limit(), fit_work));
    if (fit_ && fit_->depth < fit_limit()) return fit_;
    try_starts(starts, is_tangled ? deep_share_of_tangle : deep_share);
    return best_;
  }

 private:
  /// What a move must be shorter than to be of interest.
  double limit() const { return shortest_ - space_.least_overshoot - 2 * space_.clearance; }
  double fit_limit() const { return best_ ? shortest_ / fit_preference : shortest_; }
  bool is_touch() const { return best_ && best_->depth <= fit_tolerance(space_); }
  bool is_proved() const { return shortest_ < infinity && cells_.lower_bound() >= limit(); }

  bool offer(const std::optional<Opening>& opening) {
    if (!opening || length(opening->move) >= shortest_) return false;
    const std::optional<Escape> escape = escape_through(space_, *opening);
    if (!escape || (best_ && escape->depth >= best_->depth)) return false;
    best_ = escape;
    shortest_ = length(opening->move);
    return true;
  }

  void descend_from(const Point& move) {
    if (!offer(descend(space_, move))) offer(Opening{move, {}});
  }

  void search_cells(std::size_t work) {
    for (const std::size_t end = space_.work() + work; space_.work() < end;) {
      const std::optional<Opening> opening = cells_.next(limit(), end - space_.work());
      if (!opening) break;
      if (!space_.is_outside_solids(opening->move)) continue;
      offer(opening);
      if (!is_proved()) descend_from(opening->move);
    }
  }

  /// Along the push, and beyond the hulls.
  void start_from_outside(const std::optional<Point>& push, double least_depth) {
    const std::optional<Opening> far = opening_beyond_hulls(space_);
    const double reach = far ? std::min(length(far->move), shortest_) : 0;
    if (push) {
      // A surface may be left on either side.
      for (const double sign : {1.0, -1.0}) {
        for (double along = 1.5 * std::max(least_depth, reach / 256);
             along < std::min(reach, limit()); along *= 1.5) {
          if (!space_.is_free(sign * along * *push)) continue;
          descend_from(sign * along * *push);
          break;
        }
      }
    }
    if (far && length(far->move) < limit() && !offer(descend(space_, far->move))) offer(far);
    // However coarse the rounding, bounded shapes part somewhere.
    for (double factor = 2; far && shortest_ == infinity && factor < 0x1p20; factor *= 2)
      offer(Opening{factor * far->move, {}});
  }

  /// Whether the push leads elsewhere than the best move does, or turns on the way there.
  bool is_hemmed_in(const std::optional<Point>& push) {
    constexpr double least_cosine = 0.5;
    if (!push || !best_ || dot(*push, best_->normal) < least_cosine) return true;
    const Point part_way = (shortest_ / 4) * best_->normal;
    const std::optional<Point> later = push_direction(space_.obstacles_at(part_way), part_way);
    return !later || dot(*later, *push) < least_cosine;
  }

  void start_from_inside() {
    const bool has_two_sides = space_.a.has_open_mesh() || space_.b.has_open_mesh();
    const bool has_faces = are_all_of_triangles(space_.obstacles_at(no_move));
    for (const Push push : {Push{true, 1}, {false, 1}, {true, -1}, {false, -1}}) {
      if (push.sign < 0 && !has_two_sides) break;
      const std::optional<Opening> opening = push_out(space_, push, limit());
      if (opening && space_.is_free(opening->move)) {
        descend_from(opening->move);
      } else if (opening && length(opening->move) < fit_limit()) {
        offer_fit(opening);
      }
      if (!has_faces || fit_) break;
    }
  }

  /// Its work goes with the volume that it has ruled out.
  bool may_cells_finish(std::size_t spent) const {
    const double share = cells_.lower_bound() / shortest_;
    return spent < trial_cells_work ||
           static_cast<double>(spent) < hopeless_cells_work * share * share * share;
  }

  /// A blocked move costs far less to test than a push does, so wide pockets are sought this way.
  void try_within(StartSequence& sequence) {
    for (const double share : {0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.75, 0.85}) {
      const Point move = (share * shortest_) * sequence.next();
      if (space_.is_free(move)) descend_from(move);
    }
  }

  /// No step depends on `count`, so more starts never give a longer move.
  void try_starts(std::uint32_t count, double least_deep) {
    // Pockets are sought a little within the best move, or that one would be found again.
    constexpr double pocket_start = 0.75, pocket_reach = 0.97;
    StartSequence sequence(space_), inner_sequence(space_);
    PocketSearch pockets(space_);
    // Where the origin has very many obstacles, so have the cells around it.
    std::size_t cells_work = 4 * space_.obstacles_at(no_move).size();
    for (std::size_t i = 0; i < count && shortest_ < infinity && !is_proved(); ++i) {
      const Point move = shortest_ * sequence.next();
      if (space_.is_free(move)) descend_from(move);
      if (!(shortest_ > least_deep * space_.smaller_size)) continue;
      try_within(inner_sequence);
      if (i % 2 == 0 && pockets.work() <= i * pocket_work_of_a_start) {
        if (const auto pocket = pockets.seek(pocket_start * move, pocket_reach * shortest_))
          descend_from(*pocket);
      }
      if (!may_cells_finish(cells_work)) continue;
      const std::size_t before = space_.work();
      search_cells(cells_work_of_a_start);
      cells_work += std::max(space_.work() - before, cells_work_of_a_start);
    }
  }

  /// The depth is 0. What is left to find is a normal that parts the shapes, if one does.
  Escape from_touch(const Wall& contact, std::uint32_t starts) {
    best_.reset();
    shortest_ = space_.most_overshoot;
    search_cells(second_cells_work);
    if (!best_) try_starts(std::max(starts, tries_round_a_touch), infinity);
    return best_.value_or(Escape{contact.normal, 0, no_move});
  }

  void offer_fit(const std::optional<Opening>& opening) {
    if (!opening || opening->walls.empty() || !at_most_touch(space_, opening->move)) return;
    // Where there is room, the other stages have only missed it.
    const std::optional<Point> roomy = shortest_move(opening->walls, space_.clearance);
    if (roomy && offer(Opening{*roomy, opening->walls})) return;
    StartSequence sequence(space_);
    for (std::uint32_t i = 0; i < tries_round_a_touch; ++i) {
      const Point near = opening->move + space_.most_overshoot * sequence.next();
      if (space_.is_free(near) && offer(descend(space_, near))) return;
    }
    fit_ = {unit_or_x(opening->move), length(opening->move), opening->move};
  }

  MoveSpace& space_;
  CellSearch cells_;
  std::optional<Escape> best_, fit_;
  double shortest_;  // The best move, before it was given room in a wedge.
};

}  // namespace

std::optional<Escape> find_escape(MoveSpace& space, std::uint32_t starts, double longest) {
  const auto is_endless = [](const Wall& wall) { return wall.offset == infinity; };
  if (std::ranges::any_of(space.fixed_walls, is_endless)) return std::nullopt;
  return EscapeSearch(space, longest).run(starts);
}

}  // namespace graze::detail::depth
