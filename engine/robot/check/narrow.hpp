#pragma once

// What decides the pairs of pieces that the lanes leave in doubt.

#include <optional>

#include "query/distance/request.hpp"
#include "robot/check/layout.hpp"

namespace graze::detail::robot {

/// True only if a plane parts the hulls of two pieces by more than `gap`, with the frame of `a` at
/// `start` in that of `b`. With an `end`, the same plane does so there too, and so along the chords
/// between. `normal` is a guess at the plane's or zero, and gets the last one tried.
bool hulls_apart(const Piece& a, const Placement& start, const Placement* end, const Piece& b,
                 double gap, Point& normal);

/// The same for a sphere and `b` itself: whether they are that far apart all along the chord.
bool ball_passes(const Piece& a, const Placement& start, const Placement& end, const Piece& b,
                 double gap);

/// The frame of one piece in that of another, over a span of time.
struct Passage {
  const Placement &start, &middle, &end;
  double shift;  // No point is ever further than this from where it is in the middle.
};

/// Whether `parts_apart` takes these pieces, has more to go by than their hulls, and would not
/// have too many pairs to try.
bool has_parts_to_pass(const Piece& a, const Piece& b, double shift);

/// `hulls_apart` for each two triangles or convex parts that may come within `gap`, each with a
/// plane of its own. So sliding along a hollow surface takes no more room than along a convex one.
bool parts_apart(const Piece& a, const Passage& passage, const Piece& b, double gap);

/// Whether the pieces themselves are within `limit`, with the frame of `a` at `at` in that of `b`.
bool pieces_within(const Piece& a, const Placement& at, const Piece& b, double limit);

/// The frame of `a` in that of `b`.
inline Placement relative_frame(const Piece& a, const Piece& b, const Placement* frames) {
  return b.frame == world_frame ? frames[a.frame] : seen_from(frames[b.frame], frames[a.frame]);
}

/// A quick sign that a pair is blocked, where both pieces have `Envelope::largest_triangles`.
bool largest_triangles_meet(const Layout& layout, PiecePair pair, const Placement* frames);

/// Whether a pair is within its reach.
bool is_blocked(const Layout& layout, PiecePair pair, const Placement* frames);

/// The signed distance of the bare pieces in the world frame, unless it exceeds `limit`.
std::optional<Nearest> measure(const Piece& a, const Piece& b, const Placement* frames,
                               double limit, const DepthOptions& depth = {});

}  // namespace graze::detail::robot
