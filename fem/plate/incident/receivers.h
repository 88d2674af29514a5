#pragma once

#include <optional>
#include <span>
#include <vector>

#include "foucault/fem/plate/incident/probe_field.h"

namespace foucault::plate {

/// The incident field over a plate.
class Receivers : public IncidentField {
 public:
  /// For depths from `top` on, with x and z turned by `angle`.
  Receivers(const Setup& setup, const Frequency& frequency, double angle, double top, WindingCache& cache);

  void evaluate(std::size_t channel, std::span<const SurfacePoint> points, std::span<const double> depths,
                Values values) override;

 private:
  struct Receiver {
    std::size_t field;
    SurfacePoint offset;
    double width = 0;                       ///< Of a sensor, whose dipoles lie in a row along x.
    double clearance = 0;                   ///< Of that row above the slots.
    std::optional<SurfacePoint> direction;  ///< Of dipoles that lie flat.
  };

  SurfacePoint x_direction_;
  std::vector<ProbeField> fields_;
  std::vector<Receiver> receivers_;
};

}  // namespace foucault::plate
