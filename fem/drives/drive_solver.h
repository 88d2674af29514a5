#pragma once

#include "foucault/fem/core/solver.h"

namespace foucault {

/// Adds pulses and cheap long sweeps to a solver of single frequencies. Both are weighted sums of a few.
std::unique_ptr<Solver> with_all_drives(std::unique_ptr<Solver> solver, double tolerance);

}  // namespace foucault
