#pragma once

#include <Eigen/Core>

#include "foucault/fem/plate/grid/slot_grid.h"

namespace foucault::plate {

/// The entries of the inverse of the sound plate's whole finite-element matrix between the grid's unknowns.
///
/// The layers are the same at every x and z, so the waves of the two lateral axes split that matrix into one
/// small problem in depth for each pair of waves. It is never assembled or factorised. This is the fast
/// diagonalisation method.
Eigen::MatrixXcd plate_inverse(const SlotGrid& grid, const Frequency& frequency);

}  // namespace foucault::plate
