#pragma once

#include <Eigen/Core>

namespace foucault::plate {

// On a box, each shape function of deal.II's Nédélec element is a product of three polynomials: Legendre's
// along the component's own direction, and Lobatto's, their integrals, along the other two.

/// That of FE_Nedelec<3>(edge_degree - 1).
inline constexpr int edge_degree = 6;
using CellRow = Eigen::Matrix<double, 1, edge_degree>;

/// The factors at a place from 0 to 1 in a cell.
struct EdgeFactors {
  CellRow along;  ///< Orthonormal.
  CellRow slope;
  CellRow integral;  ///< Of `along`, from 0.
};

EdgeFactors edge_factors(double place);

}  // namespace foucault::plate
