#include "foucault/inspection/problem/material.h"

#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault {

double Material::skin_depth(double frequency_hz) const {
  return conductivity > 0 ? 1 / std::sqrt(pi * frequency_hz * mu0 * relative_permeability * conductivity)
                          : infinity;
}

}  // namespace foucault
