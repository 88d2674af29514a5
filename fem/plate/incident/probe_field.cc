#include "foucault/fem/plate/incident/probe_field.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/core/layer_wave.h"
#include "foucault/support/vector_clones.h"

namespace foucault::plate {
namespace {

/// A raster spends most of its time here, so all depths go through the vector registers together.
FOUCAULT_VECTOR_CLONES void add_at_depths(const Eigen::MatrixXcd& polynomials, double place,
                                          SurfacePoint lever, Complex* along, Complex* across) {
  const Eigen::Index count = 2 * polynomials.rows();
  const auto* coefficients = reinterpret_cast<const double*>(polynomials.data());
#pragma omp simd
  for (Eigen::Index i = 0; i < count; ++i) {
    double value = 0;
#pragma GCC unroll 8
    for (int power = SpectralTable::terms - 1; power >= 0; --power)
      value = value * place + coefficients[power * count + i];
    reinterpret_cast<double*>(along)[i] += lever.z * value;
    reinterpret_cast<double*>(across)[i] -= lever.x * value;
  }
}

}  // namespace

ProbeField::ProbeField(const Setup& setup, const Frequency& frequency, const Winding& winding, double top,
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
  for (const double wavenumber : k) waves->emplace_back(setup, frequency, wavenumber);
  const SpectralTable::Profile profile = [waves, arriving](double depth) {
    std::vector<Complex> values(waves->size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = arriving[i] * (*waves)[i].at(depth).potential;
    return values;
  };
  const std::vector<double> radii = lateral_breaks({winding.inner_radius, winding.outer_radius}, clearance);
  const std::vector<double> depths = depth_breaks(setup, frequency, 0, {-winding.heights.low}, clearance);
  for (const Radial part : {Radial::round, Radial::level, Radial::bend})
    parts_.push_back(
        {{radii, depths, [weights, part](double radius) { return weights->at(part, radius); }, profile}});
}

void ProbeField::add(Radial part, std::span<const double> depths, std::span<const double> radii,
                     std::span<const SurfacePoint> levers, IncidentField::Values field) {
  Part& own = parts_.at(static_cast<int>(part));
  if (!std::ranges::equal(depths, own.depths)) {
    own.depths.assign(depths.begin(), depths.end());
    own.polynomials.clear();
  }
  SpectralTable::Panel panel;
  for (std::size_t i = 0; i < radii.size(); ++i) {
    if (!panel.holds(radii[i])) panel = own.table.panel_at(radii[i], panel.index);
    add_at_depths(own.on(panel), panel.place(radii[i]), levers[i], &field.x[i * depths.size()],
                  &field.z[i * depths.size()]);
  }
}

const Eigen::MatrixXcd& ProbeField::Part::on(const SpectralTable::Panel& panel) {
  if (polynomials.size() <= panel.index) polynomials.resize(panel.index + 1);
  Eigen::MatrixXcd& known = polynomials[panel.index];
  if (known.size() > 0) return known;
  known.resize(depths.size(), SpectralTable::terms);
  for (std::size_t i = 0; i < depths.size(); ++i)
    std::ranges::copy(table.polynomial(panel, depths[i]), known.row(i).begin());
  return known;
}

}  // namespace foucault::plate
