#include "foucault/fem/plate/probe_field.h"

#include <cmath>

#include "foucault/fem/core/layer_wave.h"

namespace foucault::plate {

ProbeField::ProbeField(const Setup& setup, double frequency_hz, const Winding& winding, double top,
                       double blur, WindingCache& cache) {
  // Rounded, so that similar lift-offs share their weights.
  const bool blurred = winding.heights.low + top < blur;
  const double clearance =
      std::exp2(std::floor(2 * std::log2(std::max(winding.heights.low + top, blur))) / 2);
  const double size =
      std::exp2(std::ceil(std::log2(winding.outer_radius + winding.heights.high + clearance)));
  constexpr std::size_t most_kept = 32;
  if (cache.size() > most_kept) cache.clear();
  std::shared_ptr<RadialWeights>& weights =
      cache[{winding.inner_radius, winding.outer_radius, size, clearance, blurred ? 1.0 : 0.0}];
  if (!weights) weights = std::make_shared<RadialWeights>(winding, size, clearance, blurred);

  const Eigen::ArrayXd& k = weights->wavenumbers();
  const Eigen::ArrayXd arriving = mu0 / 2 * winding.turns * winding.heights.fade(k);
  const auto waves = std::make_shared<std::vector<LayerWave>>();
  for (const double wavenumber : k) waves->emplace_back(setup, frequency_hz, wavenumber);
  const SpectralTable::Profile profile = [waves, arriving](double depth) {
    std::vector<Complex> values(waves->size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = arriving[i] * (*waves)[i].at(depth).potential;
    return values;
  };
  const std::vector<double> radii = lateral_breaks({winding.inner_radius, winding.outer_radius}, clearance);
  const std::vector<double> depths = depth_breaks(setup, frequency_hz, 0, {-winding.heights.low}, clearance);
  for (const Radial part : {Radial::round, Radial::level, Radial::bend})
    tables_.emplace_back(
        radii, depths, [weights, part](double radius) { return weights->at(part, radius); }, profile);
}

}  // namespace foucault::plate
