#pragma once

#include <optional>
#include <vector>

#include "foucault/inverse/fit/tangent.h"

namespace foucault::fit {

/// Points to descend from, the most promising first: a spread of sizes, each where it best fits the scan.
std::vector<Point> promising_starts(Problem& problem, const Weighting& weighting, bool is_brief = false);

/// The caller's first guess, if it names any unknown. The others start in the middle of their ranges.
std::optional<Point> guessed_start(const Problem& problem);

}  // namespace foucault::fit
