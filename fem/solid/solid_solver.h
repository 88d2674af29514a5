#pragma once

#include "foucault/fem/core/solver.h"

namespace foucault {

/// The general 3D solver, for any bodies in a plate or a tube.
extern const Method solid_method;

}  // namespace foucault
