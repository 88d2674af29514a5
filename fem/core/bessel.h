#pragma once

#include "foucault/support/numbers.h"

namespace foucault {

// Modified Bessel functions of a complex argument, which neither the standard library, Boost nor GSL has.
// Good to 1e-12 for |arg z| ≤ π/4, where every eddy-current argument lies.

struct BesselPair {
  Complex order0;
  Complex order1;
};

/// exp(-z) I0(z) and exp(-z) I1(z).
BesselPair scaled_bessel_i(Complex z);
/// exp(z) K0(z) and exp(z) K1(z).
BesselPair scaled_bessel_k(Complex z);

}  // namespace foucault
