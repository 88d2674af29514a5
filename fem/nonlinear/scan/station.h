#pragma once

#include <map>

#include "foucault/fem/nonlinear/scan/rung.h"

namespace foucault::nonlinear {

/// The probe at one position. It climbs a ladder of discretisations, each solved from the last one's field.
///
/// The order of the elements rises until two agree. Where they are far apart, as at a front of saturation,
/// the mesh is cut where it errs and the orders start again. Then the instants are doubled until two agree.
/// That is done on the lowest order, where it is cheap: a small error in time is much the same for all, and
/// is taken off.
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
  void start(Layout placed, section::Mesh mesh, const Yardstick& scan);
  void double_instants(const Yardstick& scan);
  RungSolver solve(Rung& rung, const Yardstick& scan) const;
  [[nodiscard]] Period period_of(int samples) const;
  [[nodiscard]] Readings corrected(const Readings& readings) const;
  [[noreturn]] void give_up(double error) const;

  const Task& task_;
  const Layout& layout_;
  double x_;
  Workspaces& workspaces_;
  int adaptations_ = 0;
  Rung rung_;
  Rung lowest_;                      // on this mesh, with the most instants so far
  std::map<int, ComplexRows> lows_;  // the lowest order's signals, by their number of instants
  RealRows space_errors_;
  RealRows time_errors_;
  Eigen::VectorXd blame_;  // empty if the errors were small
};

}  // namespace foucault::nonlinear
