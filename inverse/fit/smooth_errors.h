#pragma once

#include "foucault/inverse/fit/weighting.h"

namespace foucault::fit {

/// Columns B such that B times independent standard normal numbers is a smooth random error of the
/// weighted readings: `envelope` times a complex Gaussian process of unit variance over position, log
/// frequency and channel. `length` is its correlation length, in units of the envelope's own spread.
Matrix smooth_errors(const Weighting& weighting, const Vector& envelope, double length);

}  // namespace foucault::fit
