// Sequential impulses with soft contacts, as in Box2D 3: a pass that also pushes overlaps out sets
// how the bodies move, and a pass without that push sets the velocities that they keep. Each is
// repeated until it changes little, so an impact gets many rounds and a pile at rest gets one.

#include "dynamics/solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace graze::detail {
namespace {

/// The island's bodies, and then one that never moves and stands for all that are not dynamic.
struct Mover {
  void push(const Point& impulse, const Point& arm) {
    velocity.linear = velocity.linear + inverse_mass * impulse;
    velocity.angular = velocity.angular + times(inverse_inertia, cross(arm, impulse));
  }

  Point response(const Point& impulse, const Point& arm) const {
    return inverse_mass * impulse + cross(times(inverse_inertia, cross(arm, impulse)), arm);
  }

  Velocity velocity;
  double inverse_mass = 0;
  Matrix inverse_inertia{};
  Velocity free{};    // As it would be without contacts.
  Velocity during{};  // How it moves in this substep.
  bool is_pressed = false;
  int stirred = 0;  // The last round in which it changed much.
};

struct Row {
  Mover *a, *b;
  Point arm_a, arm_b, normal;
  Point carried;   // What kinematic bodies add to the relative velocity.
  Point coupling;  // The sliding velocity that a unit of normal impulse causes.
  double mass, sliding_mass, friction;
  double significance;  // Turns an impulse into a share of the tolerance.
  double target = 0;    // The least speed at which the gap may open.
  double softness = 0;
  double impulse;
  Point drag;
  PairPoint* point;
  BodyPair* pair;
  // The last round's change, and the trend of the changes. Each is a whole impulse.
  Point change{}, trend{};

  Point relative() const { return b->velocity.at(arm_b) - a->velocity.at(arm_a) + carried; }

  void push(const Point& total) const {
    a->push(-1.0 * total, arm_a);
    b->push(total, arm_b);
  }

  /// Returns how much it changed.
  double solve() {
    const Point velocity = relative();
    const double opening = dot(normal, velocity);
    const double wanted = (1 - softness) * (impulse + mass * (target - opening));
    change = {};
    if (wanted <= 0 && impulse == 0 && norm1(drag) == 0) return 0;
    const double added = std::max(wanted, 0.0) - impulse;
    impulse = std::max(wanted, 0.0);

    Point held = drag - sliding_mass * (velocity - opening * normal + added * coupling);
    const double most = friction * impulse;
    if (const double square = dot(held, held); square > most * most)
      held = (most / std::sqrt(square)) * held;
    change = added * normal + (held - drag);
    drag = held;
    push(change);
    return significance * norm1(change);
  }

  /// Goes on by a share of the trend, which the next round brings back within bounds.
  void extrapolate(double share) {
    const Point more = share * trend;
    trend = more + change;
    if (norm1(more) == 0) return;
    const double pressing = dot(more, normal);
    impulse += pressing;
    drag = drag + (more - pressing * normal);
    push(more);
  }
};

class IslandSolver {
 public:
  IslandSolver(const Islands& islands, std::size_t index, const Bodies& bodies,
               const Substep& substep, std::vector<Mover>& movers, std::vector<Row>& rows)
      : island_(islands[index]),
        bodies_(bodies),
        substep_(substep),
        h_(substep.duration),
        movers_(movers),
        rows_(rows) {
    movers.clear();
    rows.clear();
    for (const RigidBody* body : island_.bodies)
      movers.push_back({accelerated(*body), body->inverse_mass, body->inverse_inertia});
    movers.emplace_back();
    for (BodyPair* pair : island_.pairs)
      add_rows(*pair, *bodies[pair->a], *bodies[pair->b], islands);
  }

  void run() {
    for (Mover& mover : movers_) mover.free = mover.velocity;
    for (const Row& row : rows_) row.push(row.impulse * row.normal + row.drag);
    for (Row& row : rows_) aim_to_move(row);
    int rounds = iterate(0.02, 30);
    for (Mover& mover : movers_) mover.during = mover.velocity;
    for (Row& row : rows_) aim_to_keep(row);
    rounds += iterate(0.02, 30);
    if (rounds > 2) forbid_gain();
    for (Row& row : rows_) carry_load(row);
    bounce();
    for (Row& row : rows_) record(row);
    ease_apart();
    for (std::size_t i = 0; i < island_.bodies.size(); ++i) move(*island_.bodies[i], movers_[i]);
  }

 private:
  Point acceleration(const RigidBody& body) const {
    return substep_.gravity + body.inverse_mass * body.force;
  }

  Velocity accelerated(const RigidBody& body) const {
    // The exponential decay to second order, in a form that is stable at any rate.
    const auto kept = [&](double rate) { return 1 / (1 + h_ * rate * (1 + h_ * rate / 2)); };
    return {kept(body.linear_damping) * (body.velocity.linear + h_ * acceleration(body)),
            kept(body.angular_damping) *
                (body.velocity.angular + h_ * times(body.inverse_inertia, body.torque))};
  }

  void add_rows(BodyPair& pair, const RigidBody& a, const RigidBody& b, const Islands& islands) {
    Mover* mover_a = a.is_dynamic() ? &movers_[islands.place_of(pair.a)] : &movers_.back();
    Mover* mover_b = b.is_dynamic() ? &movers_[islands.place_of(pair.b)] : &movers_.back();
    double load = 0;
    for (PairPoint& point : pair.points) {
      if (!point.is_near) continue;
      load += point.pressure;
      const Point& normal = point.normal;
      const Point response =
          mover_a->response(normal, point.arm_a) + mover_b->response(normal, point.arm_b);
      const double yield = dot(normal, response);
      Point carried{};
      if (a.type == BodyType::kinematic) carried = -1.0 * a.velocity.at(point.arm_a);
      if (b.type == BodyType::kinematic) carried = b.velocity.at(point.arm_b);
      rows_.push_back({mover_a, mover_b, point.arm_a, point.arm_b, normal, carried,
                       response - yield * normal, 1 / yield, point.sliding_mass, pair.friction,
                       yield * h_ / pair.tolerance, 0, 0, h_ * point.pressure,
                       h_ * (point.drag - dot(point.drag, normal) * normal), &point, &pair});
    }
    if (load > 0 && a.type != BodyType::kinematic && b.type != BodyType::kinematic)
      damp_rocking(*mover_a, *mover_b, load * pair.rolling_arm, b.lever * b.lever / pair.tolerance);
  }

  /// A body on two points would rock for ever, since nothing slides. The torque against that peaks
  /// at the speed of a fall through the tolerance, so it neither holds a body nor slows a quick
  /// one.
  void damp_rocking(Mover& a, Mover& b, double most_torque,
                    double squared_lever_per_tolerance) const {
    const Point spin = b.velocity.angular - a.velocity.angular;
    const double square = dot(spin, spin);
    const double peak_square = length(substep_.gravity) / squared_lever_per_tolerance;
    if (square == 0 || most_torque == 0) return;
    const Point yield_a = times(a.inverse_inertia, spin);
    const Point yield_b = times(b.inverse_inertia, spin);
    const double share =
        std::min(2 * h_ * most_torque * std::sqrt(peak_square) / (peak_square + square),
                 square / dot(spin, yield_a + yield_b));
    a.velocity.angular = a.velocity.angular + share * yield_a;
    b.velocity.angular = b.velocity.angular - share * yield_b;
  }

  /// Gauss-Seidel rounds, sped up as nonlinear conjugate gradients. After the first, they keep to
  /// the bodies that still change. Returns how many it took.
  int iterate(double accuracy, int most_rounds) {
    double last_square = 0;
    for (int round = 1;; ++round) {
      double most = 0;
      double square = 0;
      changed_.clear();
      ++round_;
      for (Row& row : rows_) {
        if (round > 1 && row.a->stirred + 1 < round_ && row.b->stirred + 1 < round_) continue;
        const double change = row.solve();
        if (change <= 0.5 * accuracy) {
          row.trend = {};
          continue;
        }
        row.a->stirred = row.b->stirred = round_;
        movers_.back().stirred = 0;
        changed_.push_back(&row);
        most = std::max(most, change);
        square += row.significance * dot(row.change, row.change);
      }
      if (most <= accuracy || round == most_rounds) return round;
      const double share = square < last_square && 1 > 0 ? square / last_square : 0;
      for (Row* row : changed_) row->extrapolate(share);
      last_square = square;
    }
  }

  /// Contacts do no work. Rounds that were cut short may have, and are then scaled down to none.
  void forbid_gain() {
    double before = 0;
    double after = 0;
    for (const Row& row : rows_) {
      const Point whole = row.impulse * row.normal + row.drag;
      before += dot(whole, row.b->free.at(row.arm_b) - row.a->free.at(row.arm_a) + row.carried);
      after += dot(whole, row.relative());
    }
    if (before + after <= 0) return;
    const double share = before < 0 ? -2 * before / (after - before) : 0;
    for (Row& row : rows_) {
      row.push((share - 1) * (row.impulse * row.normal + row.drag));
      row.impulse *= share;
      row.drag = share * row.drag;
    }
  }

  /// A gap may close, and no more. An overlap is a damped spring, stiff by the substep's length.
  void aim_to_move(Row& row) const {
    const double frequency = 1;  // In radians a substep.
    const double damping_ratio = 10;
    const double gap = row.point->gap;
    if (gap > 0) {
      row.target = -gap / h_;
      return;
    }
    const double rate = frequency / (2 * damping_ratio + frequency);
    row.target = rate * std::min(-gap / h_, row.pair->tolerance / substep_.usual_duration);
    row.softness = 1 / (1 + frequency * (2 * damping_ratio + frequency));
    // The spring suits the lighter body. Under a heavier one it stiffens, to sink no further.
    const double bearable = 0.25 * row.mass * row.pair->tolerance / substep_.usual_duration;
    const double burden = row.impulse / bearable;
    row.softness /= std::clamp(burden, 1.0, 1e6);
    row.significance *= std::clamp(4 * burden, 1.0, 1e3);
  }

  void aim_to_keep(Row& row) const {
    const double gap_after = row.point->gap + h_ * dot(row.normal, row.relative());
    // A blow that has not landed is left whole for the substep in which it does.
    row.target = gap_after > 0 && row.impulse == 0 ? -std::numeric_limits<double>::infinity()
                                                   : -std::max(gap_after, 0.0) / h_;
    row.softness = 0;
    row.a->is_pressed |= row.impulse > 0;
    row.b->is_pressed |= row.impulse > 0;
  }

  /// A steady load is worth starting from, but a blow is over. So a load may only grow by steps.
  void carry_load(const Row& row) const {
    const double usual = substep_.usual_duration;
    const double most =
        1.5 * row.point->pressure + 0.05 * row.mass * row.pair->tolerance / (usual * usual);
    const double share = row.impulse > most * h_ ? most / row.impulse : 1 / h_;
    row.point->pressure = share * row.impulse;
    row.point->drag = share * row.drag;
  }

  void bounce() {
    bool is_any = false;
    for (Row& row : rows_) {
      if (row.pair->restitution == 0 || row.impulse == 0) continue;
      // The speed of the impact itself, since the substep began a gap away from it.
      const Point gravity =
          (int{row.a != &movers_.back()} - int{row.b != &movers_.back()}) * substep_.gravity;
      const double square = row.point->approach * row.point->approach +
                            2 * dot(gravity, row.normal) * std::max(row.point->gap, 0.0);
      if (row.point->approach <= 0 || square <= length(substep_.gravity) * row.pair->tolerance)
        continue;
      row.target = row.pair->restitution * std::sqrt(square);
      is_any = true;
    }
    if (is_any) iterate(1e-5, 100);
  }

  void record(const Row& row) const {
    BodyPair& pair = *row.pair;
    pair.step_impulse = pair.step_impulse + (row.impulse * row.normal + row.drag);
    if (row.impulse <= pair.hardest_press) return;
    pair.hardest_press = row.impulse;
    pair.pressed_point = bodies_[pair.b]->stance.center + row.arm_b;
    pair.pressed_normal = row.normal;
  }

  /// What is deeper than the tolerance is undone by a motion of its own, which leaves no velocity.
  void ease_apart() {
    const auto excess = [](const Row& row) { return -row.point->gap - row.pair->tolerance * 0.5; };
    if (std::ranges::none_of(rows_, [&](const Row& row) { return excess(row) > 0; })) return;
    std::vector<Velocity> kept;
    kept.reserve(movers_.size());
    for (Mover& mover : movers_) kept.push_back(std::exchange(mover.velocity, {}));
    for (Row& row : rows_) {
      row.target =
          std::min(excess(row) / (2 * h_), row.pair->tolerance / (2 * substep_.usual_duration));
      row.impulse = row.friction = 0;
      row.drag = row.carried = {};
    }
    iterate(0.02, 8);
    for (std::size_t i = 0; i < movers_.size(); ++i) {
      const Velocity easing = std::exchange(movers_[i].velocity, kept[i]);
      Velocity& during = movers_[i].during;
      during = {during.linear + easing.linear, during.angular + easing.angular};
    }
  }

  void move(RigidBody& body, Mover& mover) const {
    // The mean velocity makes free flight exact.
    if (!mover.is_pressed)
      mover.during.linear =
          mover.during.linear - 0.5 * (mover.velocity.linear - body.velocity.linear);
    body.advance(mover.during, mover.velocity, h_);
  }

  Island island_;
  const Bodies& bodies_;
  const Substep& substep_;
  double h_;
  std::vector<Mover>& movers_;
  std::vector<Row>& rows_;
  std::vector<Row*> changed_;
  int round_ = 0;
};

}  // namespace

void advance_island(const Islands& islands, std::size_t island, const Bodies& bodies,
                    const Substep& substep) {
  thread_local std::vector<Mover> movers;
  thread_local std::vector<Row> rows;
  IslandSolver(islands, island, bodies, substep, movers, rows).run();
}

}  // namespace graze::detail
