#pragma once

#include <Eigen/Core>

#include "foucault/fem/plate/slot_grid.h"

namespace foucault::plate {

/// What the slots add to the sound plate's matrix, over the grid's unknowns. It is symmetric.
Eigen::MatrixXcd slot_contrast(const SlotGrid& grid, double frequency_hz);

}  // namespace foucault::plate
