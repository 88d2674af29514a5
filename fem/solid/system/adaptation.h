#pragma once

#include "foucault/fem/solid/system/scattering.h"

namespace foucault::solid {

/// Solves a scene on one mesh, with ever better selections of its functions.
class Adaptation {
 public:
  /// Beyond it, the mesh and not the choice of functions sets the error.
  static constexpr int last_level = 3;

  Adaptation(const Discretisation& on, Scattering& scattering, Goals goals, double tolerance);

  /// Goes on to that level, and solves there. Level 1 usually meets the tolerance.
  const Couplings& solve(int level);
  /// That of the latest solve.
  [[nodiscard]] const Selection& selection() const { return selection_; }

 private:
  void solve_next_level();

  Scattering& scattering_;
  Goals goals_;
  double tolerance_;
  Selection selection_;
  Couplings couplings_;
  int level_ = -1;
  bool has_learnt_ = false;  ///< From the latest solve.
};

}  // namespace foucault::solid
