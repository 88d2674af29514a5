#pragma once

#include <cstddef>
#include <span>

#include "foucault/fem/core/surface_point.h"
#include "foucault/support/numbers.h"

namespace foucault {

/// The vector potential A in the bare layers at one frequency, for each of a probe's sources: one ampere in a
/// coil, dipoles of unit moment in a sensor, or a mode of its cores. It moves with the probe, and with a
/// ProbeNetwork it is all that a solver knows of the probe.
class IncidentField {
 public:
  /// Components of A over (point, depth), depth fastest. In a tube z is the way round it.
  struct Values {
    std::span<Complex> x;  ///< Empty for a transverse field in a tube or a planar problem, where it is 0.
    std::span<Complex> z;
    std::span<Complex> down;  ///< Empty for a transverse field.
  };

  virtual ~IncidentField() = default;

  /// The points are measured from the probe.
  virtual void evaluate(std::size_t channel, std::span<const SurfacePoint> points,
                        std::span<const double> depths, Values values) = 0;

  /// Whether it has no component in depth. Only a probe that breaks a tube's symmetry gives it one.
  [[nodiscard]] virtual bool is_transverse() const { return true; }
};

}  // namespace foucault
