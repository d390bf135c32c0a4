#pragma once

// Every tuning value of the simulator. docs/methods/simulation.md says where each one acts.
// Unless a comment says otherwise, a value is a length in units of e, the allowed overlap.

#include <cstddef>
#include <cstdint>

namespace graze::detail::tuning {

// The allowed overlap of a body.

/// By default it is this share of the body's thickness, which the eye does not see,
inline constexpr double overlap_by_thickness = 1.0 / 50;
/// and between these shares of its diagonal, so that a foil is affordable and a ball is exact.
inline constexpr double least_overlap_by_size = 1.0 / 1500;
inline constexpr double most_overlap_by_size = 1.0 / 300;

// Finding contacts.

/// Bodies that may touch pass each other by no more than this in a substep. By default it is a
/// quarter of a body's thickness, so an overlap always has a right side.
inline constexpr double stride = 12;
/// Contacts are sought this far beyond the expected motion, for a body that is pushed meanwhile.
inline constexpr double margin = 2;
/// Points are carried along until the bodies have slid by this much,
inline constexpr double carried_slide = 2;
/// but by only this much if they may be rolling, as a stale point would then be a torque.
inline constexpr double carried_turn = 1.0 / 16;
/// A point that was found with a wider gap is a claim: the bodies may yet miss each other there.
inline constexpr double touching = 1.0 / 256;
/// Bodies this near count as leaning on each other, and steps this low in a floor as flush.
inline constexpr double near = 1.0 / 8;
/// Meshes rest this far apart, because surfaces that do not cross are quicker to search.
inline constexpr double skin = 1.0 / 64;
/// Overlaps are undone beyond this depth. A tall stack would lean on uneven ones.
inline constexpr double slop = 1.0 / 512;
/// The same for a wedged body, which would have to go a long way back to gain a little room,
inline constexpr double wedge_slop = 1.0 / 4;
/// and for a gap in a joint, which each substep also narrows by itself.
inline constexpr double joint_slop = 1.0 / 4;
/// A blow may open a joint by this much, before it is eased shut.
inline constexpr double jolted_gap = 2;

// Fine meshes, which are searched only along the path that the bodies are expected to take.

/// A count of triangles. Coarser meshes are as quick to search in full.
inline constexpr std::size_t fine_mesh = 500;
/// The time of such a search grows as the square of its length. Up to this travel it serves for two
/// substeps,
inline constexpr double short_travel = 12;
/// while the bodies stay within e of the path, and this share of a substep's travel.
inline constexpr double path_straying = 0.1;
/// It finds what is lowest at the path's end, which allows this stride where nothing slides,
inline constexpr double fine_stride = 48;
/// and so many times the usual turn.
inline constexpr double fine_turn = 1.75;
/// After a longer travel than this, the end of the substep is checked for an overlap.
inline constexpr double unchecked_travel = 5;
/// Meshes that touch all round are checked for new overlaps each time they have moved this far.
/// What is thin enough to slip between two checks could not overlap by more than e.
inline constexpr double glide_check = 2;
/// They are lifted this far apart for the check.
inline constexpr double glide_lift = 1.0 / 5;

// Substeps.

/// In radians: the most that a body with a joint turns in a substep. Errors go as its square.
inline constexpr double joint_turn = 0.25;
/// A velocity that would turn it by this much more is an error, and is dropped.
inline constexpr double wild_turn = 16 * joint_turn;
/// The same as the first, for a linkage at a dead centre,
inline constexpr double coasting_turn = 0.03;
/// which coasts through unless that opens a joint by this length.
inline constexpr double coasting_gap = 4;
/// In radians: the most that a spinning capsule precesses. Its contacts would shake it beyond that.
inline constexpr double precession = 0.5;
/// In radians: a body in flight tumbles in pieces of this angle, and keeps its energy to 1e-4.
inline constexpr double flight_turn = 0.025;
/// Bodies without meshes turn so many times as far in a heap. Easing undoes the overlap.
inline constexpr double heap_turn = 2;
/// How often that may be repeated after a substep.
inline constexpr int easings = 4;
/// How often a substep is solved again because the bodies went elsewhere than expected.
inline constexpr int attempts = 8;
/// The work of one group in one step, in units of about a microsecond. Beyond it, bodies that are
/// too fast for the time that is left are slowed.
inline constexpr double work_of_step = 0x1p22;

// The solver.

/// An island at rest is solved until its errors are this share of the worst that it began with,
inline constexpr double exact_precision = 1e-5;
/// and one in motion until they are this share of that, or of its speed if that is less.
inline constexpr double rough_precision = 2e-3;
/// After a blow this share of it is enough, since what is left is lost in the tumbling,
inline constexpr double blow_precision = 0.01;
/// but not for so few bodies. Those would not fill lanes either.
inline constexpr std::size_t few_bodies = 5;
/// In a step. A worse error at the start does not widen those that are left.
inline constexpr double widest_error = 10;
/// Counts of bodies. Beyond the first, an island that moves and is no tree is too dear to factor,
inline constexpr std::size_t small_island = 32;
/// and beyond the second, so is one that stands tall.
inline constexpr std::size_t large_island = 1024;
/// Counts of levels of bodies. No island is tall with the first, and every one with more than the
/// second.
inline constexpr std::uint8_t low_island = 6;
inline constexpr std::uint8_t high_island = 16;
/// A heap is factored all the same if one body has this many times the mean mass of the others.
inline constexpr double heavy_body = 32;
/// Islands that are not factored stop after this count of sweeps,
inline constexpr std::size_t sweeps = 8;
/// provided that no constraint is off by more than this length in a substep.
inline constexpr double harmless = 0.5;
/// Counts of sweeps: those that cost about one solve by Newton's method,
inline constexpr std::size_t sweeps_before_newton = 24;
inline constexpr std::size_t lane_sweeps_before_newton = 96;
/// and those that a tall island gets while something disturbs it.
inline constexpr std::size_t sweeps_when_tall = 192;
/// In units of sqrt(g e): the speed at which a deep overlap is undone.
inline constexpr double easing_speed = 7;
/// In radians: the most that this turns a body with a joint in a substep.
inline constexpr double easing_turn = 0.05;
/// At a point, a kinematic body exerts at most this many times what would move the whole island.
inline constexpr double kinematic_strength = 32;

// Sleep. Speeds are in units of sqrt(g e), and times of sqrt(e / g).

inline constexpr double resting_speed = 0.05;
inline constexpr double resting_time = 25;
/// Lengths again: the most that a body at rest may move in that time,
inline constexpr double resting_way = 1.0 / 16;
/// and the range within which one that rocks is damped.
inline constexpr double rocking = 8;
/// The range is wider below a speed that could not lift a body by a quarter of e.
inline constexpr double slow_rocking = 64;
inline constexpr double slow_rocking_speed = 0.7;

}  // namespace graze::detail::tuning
