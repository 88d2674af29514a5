#pragma once

#include <cstddef>
#include <span>

#include "foucault/fem/core/surface_point.h"
#include "foucault/support/numbers.h"

namespace foucault {

/// The vector potential A in the bare layers at one frequency, for a unit source in the place of each
/// channel: one ampere in a coil, or dipoles of unit moment in a sensor. It moves with the probe, and is all
/// that a solver knows of the probe. It is transverse electric, so it has no component in depth.
class IncidentField {
 public:
  /// Components of A over (point, depth), depth fastest. In a tube z is the way round it.
  struct Values {
    std::span<Complex> x;  ///< Empty in a planar problem and in a tube, where it is 0.
    std::span<Complex> z;
  };

  virtual ~IncidentField() = default;

  /// The points are measured from the probe.
  virtual void evaluate(std::size_t channel, std::span<const SurfacePoint> points,
                        std::span<const double> depths, Values values) = 0;
};

}  // namespace foucault
