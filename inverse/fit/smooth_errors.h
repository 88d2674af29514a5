#pragma once

#include "foucault/inverse/fit/weighting.h"

namespace foucault::fit {

/// Columns B such that B times independent standard normal numbers is a smooth random error of the
/// readings: `envelope` times a complex Gaussian process of unit variance over position, log
/// frequency and channel. `length` is its correlation length, in units of the envelope's own spread.
/// It is most exact where the weighted envelope is strong.
Matrix smooth_errors(const Observations& observations, const Vector& weights, const Vector& envelope,
                     double length);

/// The same, weighted.
Matrix smooth_errors(const Weighting& weighting, const Vector& envelope, double length);

}  // namespace foucault::fit
