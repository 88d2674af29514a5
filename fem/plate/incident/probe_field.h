#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "foucault/fem/core/incident_field.h"
#include "foucault/fem/core/spectral_table.h"
#include "foucault/fem/plate/incident/radial_weights.h"

namespace foucault::plate {

/// Keeps the Bessel integrals of windings, which depend on neither frequency nor specimen.
using WindingCache = std::map<std::array<double, 5>, std::shared_ptr<RadialWeights>>;

/// One winding's vector potential in the sound plate, per ampere, as functions of radius and depth.
class ProbeField {
 public:
  /// For depths from `top` on. `blur` is the size of the smallest detail that matters at zero clearance.
  ProbeField(const Setup& setup, const Frequency& frequency, const Winding& winding, double top, double blur,
             WindingCache& cache);

  /// Adds y × lever · part(radius) for each radius and lever to A along and across, over (depth, radius).
  /// It is quickest when asked for the same depths again.
  void add(Radial part, std::span<const double> depths, std::span<const double> radii,
           std::span<const SurfacePoint> levers, IncidentField::Values field);

 private:
  struct Part {
    SpectralTable table;
    std::vector<double> depths;
    std::vector<Eigen::MatrixXcd> polynomials;  ///< For each panel used so far, over (depth, power).

    const Eigen::MatrixXcd& on(const SpectralTable::Panel& panel);
  };

  std::vector<Part> parts_;
};

}  // namespace foucault::plate
