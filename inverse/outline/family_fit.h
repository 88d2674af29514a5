#pragma once

#include "foucault/inverse/fit/tangent.h"
#include "foucault/inverse/outline/linear_posterior.h"

namespace foucault::outline {

/// A model held against one case.
struct OutlineProblem {
  OutlineModel& model;
  fit::Weighting by_peak;
  std::size_t solves = 0;
};

/// The best member of a family, and what is known round it.
struct FamilyFit {
  Family family;
  Vector parameters;
  Guess guess;
  fit::Tangent tangent;  ///< By the parameters.
  LinearPosterior posterior;
  double log_evidence = 0;  ///< For the family, as far as the fit has got.
  bool is_settled = false;
};

struct DescentOptions {
  int most_steps = 0;
  /// It gives up when it stalls far below this evidence.
  double rival_log_evidence = -infinity;
  /// Otherwise the meshes are rough while the residual is far above their error.
  bool needs_full_accuracy = false;
};

/// Gauss-Newton steps within the limits, with the smoothing chosen anew at each.
FamilyFit descend(OutlineProblem& problem, const Family& family, Vector parameters,
                  const DescentOptions& options);

/// How the corners' x and depth in turn, and after them the point, change with each parameter, over a
/// deviation of its prior.
Matrix motions_of(const Family& family, const Vector& parameters);

}  // namespace foucault::outline
