#pragma once

#include "foucault/fem/core/solver.h"

namespace foucault {

/// The solver for round coils over flat layers, sound or with upright, rectangular slots.
extern const Method plate_method;

}  // namespace foucault
