#pragma once

#include "foucault/inverse/fit/uncertainty.h"

namespace foucault::fit {

/// A solution as users get it: estimates with their intervals, doubts, and the curves.
Fit summary_of(Problem& problem, const Solution& solution, const Uncertainty& uncertainty);

}  // namespace foucault::fit
