#pragma once

// The values that set the simulator's accuracy against its time. docs/methods/simulation.md says
// where each one acts. A constant elsewhere is a fact of geometry, a guard against rounding, or a
// limit of one method's own.

#include <cmath>
#include <cstddef>

namespace graze::detail::tuning {

// The allowed overlap of a body, e.

/// By default it is this share of the body's thickness, which the eye does not see,
inline constexpr double overlap_by_thickness = 1.0 / 50;
/// and between these shares of its diagonal, so that a foil is affordable and a ball is exact.
inline constexpr double least_overlap_by_size = 1.0 / 1500;
inline constexpr double most_overlap_by_size = 1.0 / 300;

// Lengths, in units of e.

/// Gaps that differ by less are equal. A tall stack would lean on greater differences.
inline constexpr double touching = 1.0 / 512;
/// Meshes rest this far apart, because surfaces that do not cross are quicker to search.
inline constexpr double skin = 1.0 / 64;
/// Bodies this near lean on each other, a step this low is flush, and a shift this short is none.
inline constexpr double near = 1.0 / 8;
/// The error that one substep may leave. It is half of e, since the next may add as much.
inline constexpr double harmless = 1.0 / 2;
/// How far a body may go unforeseen. Contacts are sought this far beyond the expected motion, and
/// are found again after a slide of this length.
inline constexpr double margin = 2;
/// Bodies that may touch pass each other by no more than this in a substep. By default it is a
/// quarter of a body's thickness, so an overlap always has a right side.
inline constexpr double stride = 12;

/// Every threshold of speed is that of a fall through one of those lengths.
inline double falling_speed(double gravity, double height) {
  return std::sqrt(2 * gravity * height);
}

// Substeps.

/// In radians: the most that a body with a joint turns in one. Errors go as its square.
inline constexpr double turn = 1.0 / 4;
/// In radians: a turn whose square does not show, for motion that no constraint checks.
inline constexpr double small_turn = 1.0 / 32;
/// A body turns so many times as far where the end of the substep is checked and mended.
inline constexpr double boldness = 2;
/// A speed or a load may outgrow its forecast by this factor, and still be as expected.
inline constexpr double leeway = 1.5;
/// How often a guess is corrected. Each correction squares its error, so more would not help.
inline constexpr int attempts = 4;
/// A count of triangles. Coarser meshes are as quick to search in full as along a path.
inline constexpr std::size_t fine_mesh = 500;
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
/// but not for so few bodies. Those would not fill lanes either, and are never a tall stack.
inline constexpr std::size_t few_bodies = 5;
/// More bodies than this are a heap, which is too dear to factor while it moves.
inline constexpr std::size_t small_island = 32;
/// Beyond this ratio of masses, the lighter side no longer counts.
inline constexpr double heavy = 32;
/// A heap stops after this count of sweeps, if its errors are harmless.
inline constexpr std::size_t sweeps = 8;
/// So many sweeps cost about one solve by Newton's method.
inline constexpr std::size_t sweeps_of_newton = 24;

/// In steps, and in units of sqrt(e / g): a body sleeps once it has rested for so many of both.
inline constexpr double resting_time = 24;

}  // namespace graze::detail::tuning
