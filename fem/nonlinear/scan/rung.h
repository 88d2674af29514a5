#pragma once

#include <optional>

#include "foucault/fem/nonlinear/scan/yardstick.h"
#include "foucault/fem/nonlinear/system/balance.h"

namespace foucault::nonlinear {

using Workspaces = std::array<Workspace, 2>;  ///< By stage.

/// The solutions of all stages on one discretisation.
struct Rung {
  std::shared_ptr<const Numbering> numbering;
  Period period;
  bool remembers = false;        ///< Else a hysteretic steel follows its curve.
  std::vector<RealRows> fields;  ///< By stage.
  Readings readings;
  Eigen::RowVectorXd tail;  ///< Each port's signal in the highest harmonic that the period holds.

  // These two carry the fields over, as a start.
  void raise_order(std::shared_ptr<const Numbering> higher);
  void resample(const Period& finer);
};

/// Newton's method on the stages of a rung side by side, as their difference says how far each must go.
class RungSolver {
 public:
  /// Solves from the rung's fields, of which the flawed stage's may be empty. `scan` holds the other
  /// positions' peaks.
  RungSolver(const Task& task, const Yardstick& scan, Workspaces& workspaces, Rung& rung, double tolerance,
             int least_steps = 0);

  /// About what each unknown adds to the readings with the largest errors, over their peaks. Among those of
  /// the highest order, this tells where the mesh is too coarse for what is read.
  [[nodiscard]] Eigen::VectorXd blame(const RealRows& errors);

 private:
  [[nodiscard]] int stages() const { return static_cast<int>(space_.media.size()); }
  void begin(Stage stage);
  /// Tells whether it took a step.
  bool settle(double tolerance);
  [[nodiscard]] double measure(const Doubt& doubt, const Yardstick& own) const;
  [[nodiscard]] ComplexRows spectrum(const RealRows& instants) const;
  [[nodiscard]] Readings readings() const;
  /// Each unknown's part in one harmonic of a port's signal.
  [[nodiscard]] Eigen::VectorXcd parts_of(Eigen::Index port, int order);

  const Task& task_;
  const Yardstick& scan_;
  Workspaces& workspaces_;
  Rung& rung_;
  Space space_;
  std::array<std::optional<Balance>, 2> balances_;
  std::array<RealRows, 2> small_signals_;  // empty unless up to date
};

}  // namespace foucault::nonlinear
