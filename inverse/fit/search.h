#pragma once

#include <vector>

#include "foucault/inverse/fit/descent.h"

namespace foucault::fit {

struct Solution {
  Minimum best;
  Weighting weighting;          ///< By the scatter that `best` leaves.
  std::vector<Tangent> rivals;  ///< Other minima that fit nearly as well.
};

/// The best of the rough minima as it stands, with no further solve: enough to tell a hopeless candidate.
Solution rough_solution(const Problem& problem, const std::vector<Minimum>& rough);

/// Refines the best of them and settles the weights.
Solution refined_solution(Problem& problem, const std::vector<Minimum>& rough);

/// Whether a residual, as its RMS over the peak, might match the `least` one after refinement.
inline bool may_catch_up(double rms_of_peak, double least, double tolerance) {
  return rms_of_peak <= 1.3 * least + tolerance;
}

/// A tolerance bounds the worst reading of a scan; the typical one is off by a third of that.
inline double typical_solver_error(const ForwardModel& model) { return model.tolerance() / 3; }

/// The error relative to the peak that the model's tolerance and the options imply, as a standard deviation.
double least_error(const Problem& problem);

}  // namespace foucault::fit
