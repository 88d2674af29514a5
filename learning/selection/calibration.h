#pragma once

#include <vector>

#include "foucault/learning/core/archive.h"
#include "foucault/learning/core/matrix.h"

// What held-out predictions say about how far new ones can be trusted.
namespace foucault::learning {

/// The share of cases that every interval is meant to hold.
inline constexpr double interval_level = 0.9;

/// The factor for which softmax(factor × scores) best gives the probabilities of the true classes.
double fit_sharpness(const Matrix& scores, const std::vector<int>& classes);

/// The value that a new one stays under with the probability `level`, if it is drawn as these were.
double conformal_bound(std::vector<double> values, double level);

/// A least-squares line, with Student's prediction intervals.
struct LineFit {
  double slope = 0;
  double intercept = 0;
  double correlation = 0;
  double residual_spread = 0;  ///< The standard deviation about the line.
  double mean_x = 0;
  double scatter_x = 0;  ///< The sum of (x − mean)².
  double count = 0;      ///< Of independent points.
  double student_t = 0;

  /// `independent` is the number of points that are not repeats of each other, at least 3.
  static LineFit through(const std::vector<double>& x, const std::vector<double>& y, Index independent);
  [[nodiscard]] double at(double x) const { return intercept + slope * x; }
  /// Of the interval for a new point.
  [[nodiscard]] double half_width(double x) const;
  void exchange(const Archive& archive);
};

/// A conformal interval whose width follows clues to how hard a case is: its logarithm is linear in them.
struct ErrorBand {
  Row slopes;         ///< For the first clues; few errors can support only few.
  double lowest = 0;  ///< Of slopes · clues among the errors, beyond which nothing is known.
  double highest = 0;
  double factor = 1;

  /// One row of clues for each error, the most telling first.
  static ErrorBand around(const Row& errors, const Matrix& clues);
  [[nodiscard]] double half_width(const Row& clues) const;
  void exchange(const Archive& archive);
};

}  // namespace foucault::learning
