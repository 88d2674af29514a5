#pragma once

#include "foucault/fem/core/solver.h"

namespace foucault {

/// Planar and axisymmetric problems with B-H curves or hysteresis, and those that read harmonics or a steady
/// field: the total field in its periodic steady state, by finite elements.
extern const Method nonlinear_method;

}  // namespace foucault
