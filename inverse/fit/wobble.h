#pragma once

#include "foucault/inverse/fit/search.h"

namespace foucault::fit {

/// The one direction in which the readings wander over sound metal, by (frequency, channel). It is taken from
/// the residual, not from the model, as a real probe's lift-off direction is some degrees off its model's.
/// Empty unless a fit would gain by ignoring that direction.
std::vector<Complex> wobble_left_by(const Problem& problem, const Solution& solution);

}  // namespace foucault::fit
