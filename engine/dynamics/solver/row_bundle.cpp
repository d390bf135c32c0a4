#include "dynamics/solver/row_bundle.hpp"

#include <limits>

#include "base/prefetch.hpp"
#include "tree/lanes/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

// Of a row's weight. Floats cannot solve three rows together that are more nearly dependent.
constexpr float least_pivot = 0x1p-10F;

#if HWY_TARGET == HWY_SCALAR

template <class Place>
GRAZE_INLINE void gather(const Place& place, Lanes (&values)[4]) {
  for (int lane = 0; lane < lane_count; ++lane) {
    for (int i = 0; i < 4; ++i) values[i].part[lane] = hn::Set(LaneTag(), place(lane)[i]);
  }
}

template <class Place>
GRAZE_INLINE void scatter(const Lanes (&values)[4], const Place& place) {
  for (int lane = 0; lane < lane_count; ++lane) {
    for (int i = 0; i < 4; ++i) place(lane)[i] = hn::GetLane(values[i].part[lane]);
  }
}

#else

using LanePart = hn::Vec<LaneTag>;

/// Within each group of four lanes.
GRAZE_INLINE void transpose_fours(LanePart (&v)[4]) {
  const LaneTag tag;
  const LanePart low[2] = {hn::InterleaveLower(v[0], v[2]), hn::InterleaveLower(v[1], v[3])};
  const LanePart high[2] = {hn::InterleaveUpper(tag, v[0], v[2]),
                            hn::InterleaveUpper(tag, v[1], v[3])};
  v[0] = hn::InterleaveLower(low[0], low[1]);
  v[1] = hn::InterleaveUpper(tag, low[0], low[1]);
  v[2] = hn::InterleaveLower(high[0], high[1]);
  v[3] = hn::InterleaveUpper(tag, high[0], high[1]);
}

/// Each lane has four floats at `place(lane)`.
template <class Place>
GRAZE_INLINE void gather(const Place& place, Lanes (&values)[4]) {
  for (int part = 0; part < part_count; ++part) {
    LanePart v[4];
    for (int i = 0; i < 4; ++i) {
      if constexpr (part_count == 1) {
        const hn::Half<LaneTag> four;
        v[i] = hn::Combine(LaneTag(), hn::Load(four, place(i + 4)), hn::Load(four, place(i)));
      } else {
        v[i] = hn::Load(LaneTag(), place(4 * part + i));
      }
    }
    transpose_fours(v);
    for (int i = 0; i < 4; ++i) values[i].part[part] = v[i];
  }
}

template <class Place>
GRAZE_INLINE void scatter(const Lanes (&values)[4], const Place& place) {
  for (int part = 0; part < part_count; ++part) {
    LanePart v[4] = {values[0].part[part], values[1].part[part], values[2].part[part],
                     values[3].part[part]};
    transpose_fours(v);
    for (int i = 0; i < 4; ++i) {
      if constexpr (part_count == 1) {
        const hn::Half<LaneTag> four;
        hn::Store(hn::LowerHalf(four, v[i]), four, place(i));
        hn::Store(hn::UpperHalf(four, v[i]), four, place(i + 4));
      } else {
        hn::Store(v[i], LaneTag(), place(4 * part + i));
      }
    }
  }
}

#endif

/// The x of the eight bodies on one side of a bundle.
class SideLanes {
 public:
  GRAZE_INLINE SideLanes(std::span<BundledBody> x, const std::uint32_t* bodies)
      : x_(x.data()), bodies_(bodies) {
    for (int half = 0; half < 2; ++half) {
      Lanes four[4];
      gather([&](int lane) GRAZE_LAMBDA { return x_[bodies_[lane]].parts[half]; }, four);
      for (int i = 0; i < 3; ++i) values_[3 * half + i] = four[i];
    }
  }

  GRAZE_INLINE Lanes rate(const float (&jacobian)[6][lane_count]) const {
    const auto term = [&](int i) GRAZE_LAMBDA { return load(jacobian[i]) * values_[i]; };
    return ((term(0) + term(1)) + (term(2) + term(3))) + (term(4) + term(5));
  }

  /// Adds three impulses, and writes the bodies back.
  GRAZE_INLINE void push(const RowBundle& bundle, int side, const Lanes (&impulses)[3]) {
    for (int i = 0; i < 6; ++i) {
      const auto term = [&](int row) GRAZE_LAMBDA {
        return impulses[row] * load(bundle.rows[row].jacobian[side][i]);
      };
      values_[i] = values_[i] + ((term(0) + term(1)) + term(2));
    }
    for (int half = 0; half < 2; ++half) {
      scatter({values_[3 * half], values_[3 * half + 1], values_[3 * half + 2], 0.0F},
              [&](int lane) GRAZE_LAMBDA { return x_[bodies_[lane]].parts[half]; });
    }
  }

 private:
  BundledBody* x_;
  const std::uint32_t* bodies_;
  Lanes values_[6];
};

GRAZE_INLINE void spell_out_points(RowBundle& bundle, const BundledMass* masses) {
  const LaneMask is_point = load(bundle.is_point) > 0.0F;
  if (bits(is_point) == 0) return;
  const auto set = [&](float* values, const Lanes& value)
                       GRAZE_LAMBDA { store(select(is_point, value, load(values)), values); };
  Lanes arms[2][3];
  for (int i = 0; i < 6; ++i) arms[i / 3][i % 3] = load(bundle.point_arm(i / 3, i % 3));
  // The axes are where the Jacobians of the second side go.
  for (int side = 0; side < 2; ++side) {
    Lanes roots[3][4];
    for (int i = 0; i < 3; ++i) {
      gather([&](int lane) GRAZE_LAMBDA { return masses[bundle.bodies[side][lane]].rows[i]; },
             roots[i]);
    }
    const Lanes(&arm)[3] = arms[side];
    for (int row = 0; row < 3; ++row) {
      Lanes axis[3];
      for (int i = 0; i < 3; ++i)
        axis[i] = (side == 0 ? -1.0F : 1.0F) * load(bundle.point_axis(row, i));
      const Lanes moment[3] = {arm[1] * axis[2] - arm[2] * axis[1],
                               arm[2] * axis[0] - arm[0] * axis[2],
                               arm[0] * axis[1] - arm[1] * axis[0]};
      auto& jacobian = bundle.rows[row].jacobian[side];
      for (int i = 0; i < 3; ++i) {
        set(jacobian[i], roots[0][3] * axis[i]);
        set(jacobian[3 + i],
            (roots[i][0] * moment[0] + roots[i][1] * moment[1]) + roots[i][2] * moment[2]);
      }
    }
  }
  set(bundle.rows[2].softness, load(bundle.rows[1].softness));
  for (int row = 1; row < 3; ++row) {
    set(bundle.rows[row].low, -no_bound);
    set(bundle.rows[row].high, no_bound);
  }
}

GRAZE_INLINE Lanes coupling_of(const RowBundle::Rows& u, const RowBundle::Rows& v) {
  Lanes sum = 0.0F;
  for (int i = 0; i < 6; ++i) {
    sum = sum + (load(u.jacobian[0][i]) * load(v.jacobian[0][i]) +
                 load(u.jacobian[1][i]) * load(v.jacobian[1][i]));
  }
  return sum;
}

GRAZE_INLINE void set_steps(RowBundle& bundle) {
  auto& rows = bundle.rows;
  const Lanes across[3] = {coupling_of(rows[1], rows[0]), coupling_of(rows[2], rows[0]),
                           coupling_of(rows[2], rows[1])};
  const Lanes largest = std::numeric_limits<float>::max();
  const LaneMask has_no_disc = load(bundle.room) > largest;
  Lanes weights[3];
  for (int i = 0; i < 3; ++i) weights[i] = coupling_of(rows[i], rows[i]);
  // As in `bound_together`.
  const Lanes of_disc = max(weights[1], weights[2]) + abs(across[2]);
  for (int i = 1; i < 3; ++i) weights[i] = select(has_no_disc, weights[i], of_disc);
  Lanes own[3];
  for (int i = 0; i < 3; ++i) own[i] = max(weights[i] + load(rows[i].softness), 0x1p-60F);

  const Lanes factors[2] = {across[0] / own[0], across[1] / own[0]};
  const Lanes reduced = across[2] - factors[1] * across[0];
  Lanes pivots[3] = {own[0], max(own[1] - factors[0] * across[0], 0x1p-60F), 0.0F};
  const Lanes last_factor = reduced / pivots[1];
  pivots[2] = own[2] - factors[1] * across[1] - last_factor * reduced;

  const Lanes low = max(load(rows[0].low), load(rows[1].low));
  const Lanes firmness = min(pivots[1] / own[1], pivots[2] / own[2]);
  const LaneMask is_whole = zero_unless(low < -largest, firmness) > least_pivot;

  store(across[0], bundle.forward[0]);
  store(across[1], bundle.forward[1]);
  store(select(is_whole, reduced, zero_unless(has_no_disc, across[2])), bundle.forward[2]);
  store(zero_unless(is_whole, factors[0]), bundle.backward[0]);
  store(zero_unless(is_whole, factors[1]), bundle.backward[1]);
  store(zero_unless(is_whole, last_factor), bundle.backward[2]);
  for (int i = 0; i < 3; ++i) {
    const Lanes& weight = weights[i];
    store(zero_unless(weight > 0.0F, 1.0F / select(is_whole, pivots[i], own[i])), rows[i].step);
    store(select(is_whole, pivots[i], weight), rows[i].weight);
  }
}

}  // namespace

void run_prepare_bundles(std::span<RowBundle> bundles, std::span<const BundledMass> masses,
                         std::span<BundledBody> x) {
  for (RowBundle& bundle : bundles) {
    spell_out_points(bundle, masses.data());
    set_steps(bundle);
    const Lanes impulses[3] = {load(bundle.rows[0].impulse), load(bundle.rows[1].impulse),
                               load(bundle.rows[2].impulse)};
    for (int side = 0; side < 2; ++side)
      SideLanes(x, bundle.bodies[side]).push(bundle, side, impulses);
  }
}

void run_go_on(std::span<const std::uint32_t> bodies, std::span<BundledBody> x,
               std::span<BundledBody> last, float share) {
  static_assert(sizeof(BundledBody) == sizeof(float) * lane_count);
  for (const std::uint32_t body : bodies) {
    const Lanes now = load(reinterpret_cast<const float*>(&x[body]));
    auto* earlier = reinterpret_cast<float*>(&last[body]);
    store(share == 0 ? now : now + share * (now - load(earlier)),
          reinterpret_cast<float*>(&x[body]));
    store(now, earlier);
  }
}

SweepChange run_sweep_bundles(std::span<RowBundle> bundles, std::span<BundledBody> x, float share) {
  Lanes most = 0.0F;
  Lanes squares = 0.0F;
  for (RowBundle& bundle : bundles) {
    if (&bundle != &bundles.back()) prefetch_bytes(&bundle + 1, &bundle + 2);
    SideLanes a(x, bundle.bodies[0]);
    SideLanes b(x, bundle.bodies[1]);
    Lanes onward[3];
    Lanes old[3];
    Lanes errors[3];
    for (int i = 0; i < 3; ++i) {
      const RowBundle::Rows& row = bundle.rows[i];
      onward[i] = share * load(row.direction);
      old[i] = load(row.impulse) + onward[i];
      errors[i] = (load(row.target) - load(row.softness) * old[i]) -
                  (a.rate(row.jacobian[0]) + b.rate(row.jacobian[1]));
    }
    const auto relaxed = [&](int i, const Lanes& error) GRAZE_LAMBDA {
      const RowBundle::Rows& row = bundle.rows[i];
      return clamp(old[i] + load(row.step) * error, load(row.low), load(row.high));
    };
    const Lanes first = relaxed(0, errors[0]);
    const Lanes second = relaxed(1, errors[1] - load(bundle.forward[0]) * (first - old[0]));
    const Lanes third = relaxed(2, errors[2] - load(bundle.forward[1]) * (first - old[0]) -
                                       load(bundle.forward[2]) * (second - old[1]));
    const Lanes radius = load(bundle.friction) * first + load(bundle.room);
    const Lanes kept = min(radius / sqrt(second * second + third * third + 0x1p-120F), 1.0F);
    Lanes changes[3] = {first - old[0], kept * second - old[1], kept * third - old[2]};

    Lanes speed = 0.0F;
    for (int i = 0; i < 3; ++i) {
      const Lanes own = changes[i] * load(bundle.rows[i].weight);
      speed = max(speed, abs(own));
      squares = squares + own * changes[i];
    }
    const Lanes error = speed * load(bundle.per_tolerance);
    store(error, bundle.error);
    most = max(most, error);

    changes[1] = changes[1] - load(bundle.backward[2]) * changes[2];
    changes[0] = changes[0] -
                 (load(bundle.backward[0]) * changes[1] + load(bundle.backward[1]) * changes[2]);
    for (int i = 0; i < 3; ++i) {
      store(onward[i] + changes[i], bundle.rows[i].direction);
      store(old[i] + changes[i], bundle.rows[i].impulse);
    }
    a.push(bundle, 0, changes);
    b.push(bundle, 1, changes);
  }
  // The sum goes in one order on every instruction set.
  const LaneValues each(squares);
  double square = 0;
  for (int lane = 0; lane < lane_count; ++lane) square += each[lane];
  return {greatest(most), square};
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(run_prepare_bundles);
HWY_EXPORT(run_go_on);
HWY_EXPORT(run_sweep_bundles);

void prepare_bundles(std::span<RowBundle> bundles, std::span<const BundledMass> masses,
                     std::span<BundledBody> x) {
  HWY_DYNAMIC_DISPATCH(run_prepare_bundles)(bundles, masses, x);
}

void go_on(std::span<const std::uint32_t> bodies, std::span<BundledBody> x,
           std::span<BundledBody> last, float share) {
  HWY_DYNAMIC_DISPATCH(run_go_on)(bodies, x, last, share);
}

SweepChange sweep_bundles(std::span<RowBundle> bundles, std::span<BundledBody> x, float share) {
  return HWY_DYNAMIC_DISPATCH(run_sweep_bundles)(bundles, x, share);
}

}  // namespace graze::detail
#endif
