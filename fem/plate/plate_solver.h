#pragma once

#include <memory>

#include "foucault/fem/core/solver.h"

namespace foucault {

/// The solver for round coils over flat layers, sound or with slots.
std::unique_ptr<Solver> make_plate_solver(double tolerance);

}  // namespace foucault
