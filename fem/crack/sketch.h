#pragma once

#include "foucault/fem/core/solver.h"

namespace foucault {

/// One upright, empty slot of any profile in endless flat layers, as a sheet of current dipoles that stops
/// the current across it (Bowler, J. Appl. Phys. 75, 1994). A scan takes milliseconds, and so do its slopes
/// for any number of nearby slots. It has no tolerance and errs by a few per cent, so `make_solver` never
/// picks it: it guides a fit between true solves.
extern const Method crack_sketch;

}  // namespace foucault
