#include "foucault/fem/plate/grid/edge_element.h"

#include <deal.II/base/polynomial.h>

namespace foucault::plate {

EdgeFactors edge_factors(double place) {
  static const auto legendre = dealii::Polynomials::Legendre::generate_complete_basis(edge_degree - 1);
  static const auto lobatto = dealii::Polynomials::Lobatto::generate_complete_basis(edge_degree);
  EdgeFactors factors;
  for (int i = 0; i < edge_degree; ++i) {
    double values[2];
    legendre[i].value(place, 1, values);
    factors.along[i] = values[0];
    factors.slope[i] = values[1];
    factors.integral[i] = lobatto[i + 1].value(place);
  }
  return factors;
}

}  // namespace foucault::plate
