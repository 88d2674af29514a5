#pragma once

#include <array>
#include <vector>

#include "foucault/fem/section/mesh/plane.h"

namespace foucault::section {

/// A quadrature on the reference triangle.
struct TriangleRule {
  std::vector<Point> points;
  std::vector<double> weights;
};

/// For products of two elements of `order` over the radius, in a tube's cell with its corners at `radii`.
/// Empty where the radius varies so little that the usual rule serves.
///
/// The energy has the weight 1/r, and a cell far along the tube reaches from the wall to hundreds of its
/// radii. A Gauss rule misses the energy beside the wall there, and misses it equally for every order that
/// shares the matrix, so no comparison of orders would show the error.
TriangleRule radial_rule(const std::array<double, 3>& radii, int order);

}  // namespace foucault::section
