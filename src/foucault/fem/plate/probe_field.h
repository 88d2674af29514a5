#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "foucault/fem/core/spectral_table.h"
#include "foucault/fem/plate/radial_weights.h"

namespace foucault::plate {

/// Keeps the Bessel integrals of windings, which depend on neither frequency nor specimen.
using WindingCache = std::map<std::array<double, 5>, std::shared_ptr<RadialWeights>>;

/// One winding's vector potential in the sound plate, per ampere, as functions of radius and depth.
class ProbeField {
 public:
  /// For depths from `top` on. `blur` is the size of the smallest detail that matters at zero clearance.
  ProbeField(const Setup& setup, double frequency_hz, const Winding& winding, double top, double blur,
             WindingCache& cache);

  void evaluate(Radial part, double depth, std::span<const double> radii, std::span<Complex> values) {
    tables_[static_cast<int>(part)].evaluate(depth, radii, values);
  }

 private:
  std::vector<SpectralTable> tables_;
};

}  // namespace foucault::plate
