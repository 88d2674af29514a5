#pragma once

#include <vector>

#include "foucault/inspection/problem/setup.h"
#include "foucault/support/numbers.h"

namespace foucault {

/// The sound specimen's answer to one spatial harmonic of the probe's field, in closed form.
///
/// A harmonic varies as exp(jkx) or, under a round coil, as J1(kρ): flat layers answer both alike. In each
/// layer its potential is the sum of two waves, one that fades with depth and one that fades towards the
/// surface: exponentials in a flat specimen, K1 and I1 in a tube. The arriving wave is 1 at the surface.
class LayerWave {
 public:
  struct Value {
    Complex potential;
    Complex slope;  ///< d potential / d depth, plus potential / radius in a tube.
  };

  LayerWave(const Setup& setup, const Frequency& frequency, double wavenumber);

  /// The wave sent back towards the probe, at the surface.
  [[nodiscard]] Complex reflection() const { return slabs_.front().returning; }
  /// The whole wave at a depth from 0 on; at a negative depth, the reflected wave alone.
  [[nodiscard]] Value at(double depth) const;

 private:
  /// The air on the probe's side, a layer, or the air beyond.
  struct Slab {
    double near_depth = 0;
    double far_depth = 0;
    Complex decay;      ///< √(k² + jωμσ).
    Complex advancing;  ///< The amplitude at the near face of the wave that fades with depth.
    Complex returning;  ///< The amplitude at the far face of the other.
    Complex advancing_scale = 1;
    Complex returning_scale = 1;
  };

  [[nodiscard]] Value advancing_wave(const Slab& slab, double depth) const;
  [[nodiscard]] Value returning_wave(const Slab& slab, double depth) const;

  double tube_radius_;  ///< 0 for flat layers.
  std::vector<Slab> slabs_;
};

}  // namespace foucault
