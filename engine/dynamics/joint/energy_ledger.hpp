#pragma once

// Substeps of changing length are not symplectic, so a mechanism whose links swing fast may drift
// in energy, and ever faster. Where nothing drives or touches it, that drift is known. What exceeds
// the usual ripple is taken out of the motion of its parts against each other. That leaves
// the momenta of one that floats or hangs from a point as they are.

#include "base/disjoint_sets.hpp"
#include "dynamics/joint/joint_rows.hpp"

namespace graze::detail {

class EnergyLedger {
 public:
  /// Finds the mechanisms among the free bodies, and the energy that each has.
  void open(std::span<SolverBody> bodies, std::span<const JointRows> joints, const Point& gravity);
  bool is_open() const { return !open_.empty(); }
  /// After a substep. Unless it `is_smooth`, it had a blow or began with a joint apart.
  void balance(double share_of_step, bool is_smooth);

 private:
  struct Mechanism {
    bool is_closed = true;      // Nothing but gravity does work on it.
    bool is_lossless = true;    // Nor does anything take any.
    bool is_known = true;       // See `EnergyDrift`.
    std::uint32_t anchors = 0;  // Its joints to what is not free.
    const JointRows* anchor = nullptr;
    double energy = 0, kinetic = 0;
    double last_energy = 0;
  };

  void measure(bool has_moved);
  double drain(std::uint32_t first, double energy);

  std::span<SolverBody> bodies_;
  Point gravity_{};
  DisjointSets sets_{0};
  std::vector<std::uint32_t> firsts_;  // By slot: the first of its mechanism.
  std::vector<Mechanism> mechanisms_;  // By the slots of those.
  std::vector<std::uint32_t> open_;    // Those that are worth measuring.
};

}  // namespace graze::detail
