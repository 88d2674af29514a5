#pragma once

#include "foucault/inverse/fit/intervals.h"

namespace foucault::fit {

/// A solution as users get it: estimates with their intervals, doubts, and the curves.
Fit summary_of(Problem& problem, const Solution& solution, const Uncertainty& uncertainty);
/// The same with intervals that are known already.
Fit summary_of(const Problem& problem, const Solution& solution, const Uncertainty& uncertainty,
               const std::vector<Interval>& intervals);

}  // namespace foucault::fit
