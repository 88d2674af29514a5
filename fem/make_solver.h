#pragma once

#include <functional>
#include <memory>

#include "foucault/fem/core/solver.h"

namespace foucault {

/// The solver for that kind of problem. Each thread needs its own.
std::unique_ptr<Solver> make_solver(Geometry geometry, double tolerance);

using SolverFactory = std::function<std::unique_ptr<Solver>(Geometry geometry, double tolerance)>;

}  // namespace foucault
