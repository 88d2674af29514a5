#pragma once

#include "foucault/inverse/fit/joint_problem.h"

namespace foucault::fit {

struct JointFit {
  std::vector<Point> points;     ///< Of each measurement.
  std::vector<Estimate> errors;  ///< Of the probe.
  /// Of the first measurement's 90 % intervals, in fractions of the ranges.
  Vector half_widths;
  Vector half_widths_of_data;  ///< The same, were the probe known.
  Vector weights;              ///< Of its readings: the inverse of their noise.
  double smooth_error = 0;     ///< What neither noise nor the probe explains, over the signal.
  bool converged = false;
  std::size_t solves = 0;
};

/// One Bayesian least-squares fit of the measurements' unknowns and the probe's errors, by Gauss-Newton
/// steps on the linearised posterior. It starts where the problem stands, which must be near.
JointFit fit_jointly(JointProblem problem, const std::vector<ProbeError>& errors);

}  // namespace foucault::fit
