#pragma once

#include <vector>

#include "foucault/fem/core/bessel.h"
#include "foucault/inspection/problem/setup.h"
#include "foucault/support/numbers.h"

namespace foucault {

/// The sound specimen's answer to one spatial harmonic of the probe's field, in closed form.
///
/// A harmonic varies as exp(jkx) or, under a round coil, as J1(kρ): flat layers answer both alike. In each
/// layer its potential is the sum of two waves, one that fades with depth and one that fades towards the
/// surface: exponentials in a flat specimen, K1 and I1 in a tube. The arriving wave is 1 at the face that it
/// meets: the surface or, if it comes from beyond, the far side.
class LayerWave {
 public:
  struct Value {
    Complex potential;
    Complex slope;  ///< d potential / d depth, plus potential / radius in a tube.
  };

  LayerWave(const Setup& setup, const Frequency& frequency, double wavenumber, bool from_beyond = false);

  /// The wave sent back towards its source, at that face.
  [[nodiscard]] Complex reflection() const { return slabs_.front().returning; }
  /// The whole wave at a depth from that face on; on its source's side, the reflected wave alone.
  [[nodiscard]] Value at(double depth) const;

 private:
  /// The air on the source's side, a layer, or the air behind. Near and far are as the wave meets them.
  struct Slab {
    double near_depth = 0;
    double far_depth = 0;
    Complex decay;      ///< √(k² + sμσ).
    Complex advancing;  ///< The amplitude at the near face of the wave that fades away from the source.
    Complex returning;  ///< The amplitude at the far face of the other.
    Complex advancing_scale = 1;
    Complex returning_scale = 1;
  };

  [[nodiscard]] Value advancing_wave(const Slab& slab, double depth) const;
  [[nodiscard]] Value returning_wave(const Slab& slab, double depth) const;

  /// Without its exponential, the wave that fades with depth or the one that grows, and its slope over
  /// ±decay.
  [[nodiscard]] BesselPair shape(const Slab& slab, double depth, bool fades_with_depth) const;

  bool is_tube_;
  double tube_radius_;
  double direction_;  ///< 1 if the wave advances into depth, else -1.
  std::vector<Slab> slabs_;
};

}  // namespace foucault
