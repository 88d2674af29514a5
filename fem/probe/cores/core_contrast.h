#pragma once

#include "foucault/fem/probe/cores/core_grid.h"

namespace foucault::probes {

/// What the cores change in the weak form of free space, for fields that vary round their axis with a given
/// order. It is over the grid's outline: their insides are condensed away.
///
/// At order 0 the unknown is A round the axis. Else it is a scalar potential ψ, with H = T - ∇ψ. T lies in
/// the plane of radius and level, and in conductors only.
Eigen::MatrixXcd core_contrast(const CoreGrid& grid, int order, Complex s);

}  // namespace foucault::probes
