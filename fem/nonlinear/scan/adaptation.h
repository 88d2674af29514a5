#pragma once

#include "foucault/fem/nonlinear/system/space.h"

namespace foucault::nonlinear {

/// The numbering's mesh with those edges cut that hold most of the error. `blame` has each unknown's share of
/// it, and only those of the highest order count. Cutting edges rather than cells keeps a skin's cells thin.
section::Mesh adapted_mesh(const Numbering& numbering, const Eigen::VectorXd& blame);

}  // namespace foucault::nonlinear
