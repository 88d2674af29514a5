#pragma once

#include <vector>

#include "foucault/inverse/fit/descent.h"

namespace foucault::fit {

struct Solution {
  Minimum best;
  Weighting weighting;          ///< By the scatter that `best` leaves.
  std::vector<Tangent> rivals;  ///< Other minima that fit nearly as well.
};

/// Descends from several starts on rough meshes, then refines the best and settles the weights.
Solution search(Problem& problem);

/// A tolerance bounds the worst reading of a scan; the typical one is off by a third of that.
inline double typical_solver_error(const ForwardModel& model) { return model.tolerance() / 3; }

/// The error relative to the peak that the model's tolerance and the options imply, as a standard deviation.
double least_error(const Problem& problem);

}  // namespace foucault::fit
