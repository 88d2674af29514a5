#pragma once

#include "foucault/inverse/fit/weighting.h"

namespace foucault::fit {

/// The model's prediction at a point, and its derivative by each unknown's fraction of its range.
struct Tangent {
  Point point;
  ForwardModel::Accuracy accuracy = ForwardModel::Accuracy::full;
  Readings readings;
  Vector predicted;
  Matrix slopes;
};

/// One model held against one case.
struct Problem {
  const ForwardModel& model;
  const Observations& observations;
  std::size_t solves = 0;

  /// From one factorisation.
  Tangent tangent(const Point& point, ForwardModel::Accuracy accuracy);
};

/// The step of a difference quotient: small beside the range, and beside the value too where a range spans
/// decades.
double difference_step(const Range& range, double fraction);

/// Solves (normal + ridge I) x = right, with the ridge raised as far as rounding needs.
Matrix ridge_solve(const Matrix& normal, double ridge, const Matrix& right);

/// The largest difference in any unknown.
double distance(const Point& a, const Point& b);

}  // namespace foucault::fit
