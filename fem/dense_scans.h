#pragma once

#include <memory>

#include "foucault/fem/core/solver.h"

namespace foucault {

/// Where a scan over 3D bodies has steps far finer than the probe can resolve, as most C-scans have, this
/// solves on a coarser lattice and interpolates.
std::unique_ptr<Solver> with_dense_scans(std::unique_ptr<Solver> solver, double tolerance);

}  // namespace foucault
