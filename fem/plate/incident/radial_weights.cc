#include "foucault/fem/plate/incident/radial_weights.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault::plate {
namespace {

Eigen::ArrayXd radial_kernel(Radial part, const Eigen::ArrayXd& k, double radius) {
  if (part == Radial::upward) return k * bessel_j(0, k * radius);
  if (part == Radial::bend) return bessel_j(2, k * radius) / -(radius * radius);
  const Eigen::ArrayXd kernel = bessel_j(1, k * radius) / radius;
  return part == Radial::level ? kernel / k : kernel;
}

}  // namespace

RadialWeights::RadialWeights(const Winding& winding, double size, double clearance, bool blurred)
    : winding_{winding.inner_radius, winding.outer_radius},
      clearance_(clearance),
      blurred_(blurred),
      rule_(1e-5 / size, bandwidth(0).end) {}

const std::vector<double>& RadialWeights::at(Radial part, double radius) {
  radius = std::max(radius, 1e-8 * clearance_);  // Every part has a finite limit on the axis.
  std::vector<double>& weights = weights_[{part, radius}];
  if (weights.empty()) {
    const auto& [fine, spectrum] = band_for(radius);
    const Eigen::ArrayXd result = fine.weights(spectrum * radial_kernel(part, fine.points(), radius));
    weights.assign(result.begin(), result.end());
  }
  return weights;
}

Bandwidth RadialWeights::bandwidth(double lateral) const {
  return blurred_ ? Bandwidth::seen_from(0, lateral, 16 / clearance_)
                  : Bandwidth::seen_from(clearance_, lateral, infinity);
}

/// Radii within an octave share their points, as the winding's spectrum is the dear part.
const RadialWeights::Band& RadialWeights::band_for(double radius) {
  const double extent = std::exp2(std::ceil(std::log2(std::max(radius + winding_.outer_radius, clearance_))));
  const double distance = winding_.rim_distance(radius);
  const double lateral = distance > 4 * clearance_ ? std::exp2(std::floor(std::log2(distance))) : 0;
  auto known = bands_.find({extent, lateral});
  if (known == bands_.end()) {
    const OscillatingRule fine(rule_, extent, bandwidth(lateral));
    known = bands_.emplace(std::pair(extent, lateral), Band{fine, winding_.spectrum(fine.points())}).first;
  }
  return known->second;
}

}  // namespace foucault::plate
