#pragma once

#include <map>

#include "foucault/fem/nonlinear/scan/rung.h"

namespace foucault::nonlinear {

/// The probe at one position. It climbs a ladder of discretisations, each solved from the last one's field.
///
/// Quadratic and cubic elements are compared, and the mesh is cut where they differ until they agree. Higher
/// orders are no way out: a front of saturation that crosses a cell leaves them all with much the same error.
/// Then the instants are doubled until two agree. That is done on the lowest order, where it is cheap: a
/// small error in time is much the same for all, and is taken off.
class Station {
 public:
  /// Solves the lowest rung. `scan` holds the other positions' peaks.
  Station(const Task& task, const Layout& layout, double x, const Yardstick& scan, Workspaces& workspaces);

  /// Throws Error at the top of the ladder.
  void climb(const Yardstick& scan);
  /// One order higher, whatever the error.
  void raise_order(const Yardstick& scan);

  [[nodiscard]] double x() const { return x_; }
  [[nodiscard]] const Rung& rung() const { return rung_; }
  [[nodiscard]] Readings readings() const { return corrected(rung_.readings); }
  /// Over the peaks; infinite until both orders and instants have been compared.
  [[nodiscard]] double error(const Yardstick& scan) const;

  /// Iterates on until differences from nearby() are smooth.
  void polish(const Yardstick& scan);
  /// For a layout whose numbers differ slightly, on this mesh morphed.
  [[nodiscard]] Readings nearby(const Layout& other, const Yardstick& scan) const;

 private:
  /// What the lowest order gave on some number of instants.
  struct Low {
    ComplexRows signal;
    RealRows tail;
  };

  void solve_lowest(const Yardstick& scan);
  void note_lowest();
  void judge_mesh(RungSolver& solver, const Yardstick& scan);
  void adapt(const Yardstick& scan);
  /// Returns how far the signals moved.
  RealRows double_lowest(const Yardstick& scan);
  void double_instants(const Yardstick& scan);
  /// Whether a higher order may be solved on those instants, and corrected by the lowest.
  [[nodiscard]] bool can_correct(const Low& low, const Yardstick& scan) const;
  RungSolver solve(Rung& rung, const Yardstick& scan) const;
  [[nodiscard]] Period period_of(int samples) const;
  [[nodiscard]] Readings corrected(const Readings& readings) const;
  [[nodiscard]] bool is_incremental() const {
    return layout_.swings_round_bias() && task_.highest_order() == 1;
  }
  [[nodiscard]] bool is_too_large(double unknowns, int samples) const;
  [[noreturn]] void give_up(double error) const;

  const Task& task_;
  const Layout& layout_;
  double x_;
  Workspaces& workspaces_;
  int adaptations_ = 0;
  bool may_lack_instants_ = true;
  Rung rung_;
  Rung lowest_;                  // on this mesh, with the most instants so far
  std::map<int, Low> lows_;      // by their number of instants
  RealRows coarser_errors_;      // in space, before the last adaptation
  ComplexRows on_coarser_mesh_;  // the signals before the last adaptation, if incremental
  RealRows last_raise_;          // the change from the order below, unless that is the lowest
  RealRows space_errors_;
  RealRows time_errors_;
  Eigen::VectorXd blame_;  // empty while the mesh seems to do
};

}  // namespace foucault::nonlinear
