#pragma once

#include <span>

#include "foucault/inverse/fit/tangent.h"

namespace foucault::fit {

struct Minimum {
  Tangent tangent;
  bool converged = false;
};

/// Nearer than this, in fractions of the ranges, two minima are the same.
inline constexpr double same_minimum = 0.02;

inline bool is_on_bound(double fraction) { return fraction < 1e-3 || fraction > 1 - 1e-3; }

/// Levenberg-Marquardt within the ranges, at the accuracy of `start`. It ends when the next step would
/// gain less than noise or the model's tolerance can tell, or on reaching one of the `known` minima.
Minimum descend(Problem& problem, const Weighting& weighting, Tangent start,
                std::span<const Minimum> known = {});

}  // namespace foucault::fit
