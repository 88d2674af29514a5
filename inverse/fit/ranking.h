#pragma once

#include <functional>

#include "foucault/inverse/fit/search.h"

namespace foucault::fit {

/// Turns a candidate's solution into its estimates and doubts. It is called from any thread.
using Conclusion = std::function<Fit(std::size_t candidate, Problem& problem, const Solution& solution)>;

/// Searches for each candidate's best fit, refines those that have a chance, and ranks them by evidence.
Ranking rank_candidates(std::span<const ForwardModel* const> candidates, const Observations& observations,
                        const Conclusion& conclude);

}  // namespace foucault::fit
