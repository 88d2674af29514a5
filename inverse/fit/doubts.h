#pragma once

#include <vector>

#include "foucault/inverse/fit/intervals.h"

namespace foucault::fit {

/// What the user must know before relying on a fit.
std::vector<Doubt> doubts_about(const Problem& problem, const Solution& solution,
                                const Uncertainty& uncertainty, const std::vector<Interval>& intervals);

}  // namespace foucault::fit
