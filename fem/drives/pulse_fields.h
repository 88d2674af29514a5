#pragma once

#include "foucault/fem/core/solver.h"

namespace foucault {

/// The total field at one time of the inspection's pulse, with the probe at (x, z). It is real, and its loss
/// density is that of the instant.
FieldMap fields_at_time(Solver& solver, const Inspection& inspection, double time, double x, double z);

}  // namespace foucault
