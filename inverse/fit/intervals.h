#pragma once

#include <optional>
#include <vector>

#include "foucault/inverse/fit/uncertainty.h"

namespace foucault::fit {

/// A 90 % interval in fractions of the range.
struct Interval {
  double low = 0;
  double high = 1;
  double own_width = 1;  ///< Before any widening for a rival.
  /// A second solution that fits as well, for which the interval was widened.
  std::optional<double> rival;
};

/// The linear intervals, cut to the ranges. The ends of wide ones are found on the model itself, as a signal
/// that levels off (a depth beyond the skin depth) bounds an unknown on one side only. A rough
/// solution is not worth those solves.
std::vector<Interval> intervals_of(Problem& problem, const Solution& solution,
                                   const Uncertainty& uncertainty);

}  // namespace foucault::fit
