#pragma once

#include <functional>
#include <memory>

#include "foucault/fem/core/solver.h"

namespace foucault {

/// A solver that gives each inspection to the quickest method that can solve it. Each thread needs its own.
std::unique_ptr<Solver> make_solver(double tolerance);

using SolverFactory = std::function<std::unique_ptr<Solver>(double tolerance)>;

}  // namespace foucault
