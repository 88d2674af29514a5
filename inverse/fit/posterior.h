#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

namespace foucault::fit {

/// One parameter of a linear problem. Its unit is the standard deviation of its normal prior.
struct Parameter {
  double from_prior = 0;  ///< How far it now stands from its prior's centre.
  /// Parameters of one family have heavy tails: now and then, all are many times further off than usual.
  std::optional<std::size_t> family;
  bool is_held = false;  ///< It takes no step.
};

/// residual = slopes · step + noise + smooth error, where the noise is white and of unknown size.
struct LinearProblem {
  std::vector<Parameter> parameters;
  Eigen::MatrixXd slopes;
  Eigen::VectorXd residual;
  double count = 0;  ///< Of the independent numbers in the residual.

  double usual_noise = 1;          ///< What is expected where the residual cannot tell.
  double log_spread_of_noise = 0;  ///< How far off that may be.
  double least_noise = 0;
  /// Kinds of smooth error, each as the columns B of a covariance B Bᵀ that is as large as the signal.
  std::vector<Eigen::MatrixXd> processes;

  /// More rows, whose errors are known to be standard normal.
  Eigen::MatrixXd known_slopes;
  Eigen::VectorXd known_residual;
};

/// A smooth error of up to this share of the signal is part of any careful measurement.
inline constexpr double faint_smooth_error = 0.003;

struct Posterior {
  /// To the estimate: that of plain least squares with the priors, unless the smooth error is more than
  /// faint. The form of a faint one is too much of a guess to move a result; it only widens the intervals.
  Eigen::VectorXd step;
  Eigen::VectorXd half_widths;  ///< Round the estimate, holding 90 %.
  Eigen::MatrixXd precision;    ///< Under the likeliest account of the errors.
  double noise = 0;             ///< Its expected size.
  double smooth_error = 0;      ///< Its expected size, over the signal.
};

/// Each size of the noise, and each kind and size of smooth error, gives a normal posterior. This is their
/// mixture, weighted by evidence. Beforehand, each family's prior is widened as far as the data call for.
Posterior posterior_of(const LinearProblem& problem);

}  // namespace foucault::fit
