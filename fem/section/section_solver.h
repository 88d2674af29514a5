#pragma once

#include <memory>

#include "foucault/fem/core/solver.h"

namespace foucault {

/// The solver of planar and tube problems, which are two-dimensional in their cross-section.
std::unique_ptr<Solver> make_section_solver(double tolerance);

}  // namespace foucault
