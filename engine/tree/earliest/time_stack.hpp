// The order of a search for the earliest: whatever starts first, or depth first while there is no
// room for more.

#if defined(GRAZE_TIME_STACK_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_TIME_STACK_HPP
#undef GRAZE_TIME_STACK_HPP
#else
#define GRAZE_TIME_STACK_HPP
#endif

#include <algorithm>
#include <bit>

#include "tree/earliest/earliest_first.hpp"
#include "tree/earliest/time_windows.hpp"
#include "tree/nearest/nearest_stack.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

struct LaneTime {
  int lane;
  TimeSpan span;
};

/// Removes from `lanes` the one whose window opens first, unless none does by `limit`.
GRAZE_INLINE bool take_earliest(unsigned& lanes, const Windows& windows, const TimeSpan& span,
                                double limit, LaneTime& earliest) {
  lanes &= windows.open_lanes();
  if (lanes == 0) return false;
  const LaneValues from(windows.from);
  int lane = first_lane(lanes);
  for (unsigned left = lanes; (left &= left - 1) != 0;)
    lane = from[first_lane(left)] < from[lane] ? first_lane(left) : lane;
  lanes &= ~(1U << lane);
  earliest = {lane, part_of(span, from[lane], LaneValues(windows.to)[lane])};
  earliest.span.to = std::min(earliest.span.to, limit);
  return earliest.span.from <= limit;
}

template <class Boxes>
class TimeStack {
 public:
  /// Outside the span, what the boxes hold is known to be apart.
  struct Item {
    Boxes boxes;
    TimeSpan span;
  };

  TimeStack(const Boxes& root, const TimeSpan& span, const Trajectory& a, const Trajectory& b)
      : stack_({root, span}), turn_rate_(length(a.spin) + length(b.spin)) {}

  /// Takes the next item that starts by `limit`, and cuts it off there.
  GRAZE_INLINE bool pop(double limit, Item& item) {
    do {
      if (!stack_.pop(1, item) && !heap_.pop(limit, item)) return false;
    } while (item.span.from > limit);
    item.span.to = std::min(item.span.to, limit);
    return true;
  }

  /// Adds `boxes_of(lane)` for each of `lanes` whose window is open.
  template <class BoxesOf>
  GRAZE_INLINE void push(const TimeSpan& span, unsigned lanes, const Windows& windows,
                         const BoxesOf& boxes_of) {
    const LaneValues from(windows.from);
    const LaneValues to(windows.to);
    const auto item_of = [&](int lane) GRAZE_LAMBDA {
      return Item{boxes_of(lane), part_of(span, from[lane], to[lane])};
    };
    lanes &= windows.open_lanes();
    if (std::popcount(lanes) > heap_.room()) return stack_.push(lanes, 0.0F, windows.from, item_of);
    for (; lanes != 0; lanes &= lanes - 1) heap_.push(item_of(first_lane(lanes)));
  }

  /// For an item that turns too far to pass as straight: puts it back for the time that its lanes
  /// are open, in two halves if that is long. False if no shorter span would help.
  HWY_NOINLINE bool shorten(const Item& item, unsigned lanes, const Windows& windows) {
    const LaneValues from(windows.from);
    const LaneValues to(windows.to);
    float first = 1;
    float last = 0;
    lanes &= windows.open_lanes();
    if (lanes == 0) return true;
    for (; lanes != 0; lanes &= lanes - 1) {
      first = std::min(first, from[first_lane(lanes)]);
      last = std::max(last, to[first_lane(lanes)]);
    }

    const double duration = item.span.to - item.span.from;
    const bool halves = last - first > 0.5F;
    if (duration < least_duration || (halves && duration * turn_rate_ < least_angle)) return false;
    const float middle = halves ? 0.5F * (first + last) : last;
    const auto same = [&](int /*lane*/) { return item.boxes; };
    if (halves) push(item.span, 1, Windows(middle, last), same);
    push(item.span, 1, Windows(std::min(first, middle), middle), same);
    return true;
  }

 private:
  // This bounds the halvings in a dive, for which the stack has room to spare.
  static constexpr double least_duration = 0x1p-44;
  // Boxes of no size would otherwise be halved without end.
  static constexpr double least_angle = 0x1p-7;

  NearestStack<Item> stack_;
  double turn_rate_;
  EarliestFirst<Item> heap_;
};

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
