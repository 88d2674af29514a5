#pragma once

#include "foucault/fem/drives/call.h"

namespace foucault::drives {

/// Whether it has so many frequencies that some can be interpolated from the others.
bool is_long_sweep(const Inspection& inspection);

/// Solves ever more of the frequencies, until each of them follows from its neighbours.
std::vector<Response> solve_sweep(const Call& call, double tolerance);

}  // namespace foucault::drives
