#pragma once

#include "foucault/inspection/problem/setup.h"
#include "foucault/support/numbers.h"

namespace foucault::plate {

/// A material's coefficients in curl(reluctivity curl A) + eddy A = μ0 J: 1/μr and jωμ0σ.
struct Medium {
  Medium(const Material& material, const Frequency& frequency)
      : reluctivity(1 / material.relative_permeability), eddy(frequency.s * mu0 * material.conductivity) {}

  double reluctivity;
  Complex eddy;
};

}  // namespace foucault::plate
