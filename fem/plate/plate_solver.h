#pragma once

#include "foucault/fem/core/solver.h"

namespace foucault {

/// The solver for round coils over flat layers, sound or with slots.
extern const Method plate_method;

}  // namespace foucault
