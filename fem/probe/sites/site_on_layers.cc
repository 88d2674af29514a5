#include "foucault/fem/probe/sites/site_on_layers.h"

#include <algorithm>

#include "foucault/support/dense/factorisations.h"

namespace foucault::probes {
namespace {

/// Under a negative lift waves grow, but no further than the nodes resolve them.
constexpr double most_sharpening = 2.5;

/// leftᵀ diag(weights) right
Eigen::MatrixXcd weighted_products(const Eigen::Ref<const Eigen::MatrixXd>& left,
                                   const Eigen::ArrayXcd& weights,
                                   const Eigen::Ref<const Eigen::MatrixXd>& right) {
  Eigen::MatrixXcd products(left.cols(), right.cols());
  products.real() = transposed_times((weights.real().matrix().asDiagonal() * left).eval(), right);
  products.imag() = transposed_times((weights.imag().matrix().asDiagonal() * left).eval(), right);
  return products;
}

}  // namespace

SiteOnLayers::SiteOnLayers(const ClusterSources& sources, const ClusterSpectra* spectra,
                           std::shared_ptr<const Wall> wall, double lift)
    : terminals(Eigen::MatrixXcd::Zero(sources.size(), sources.ports.cols() + sources.response.cols())),
      flux(sources.induced_flux),
      echo(sources.response),
      sources_(sources),
      spectra_(spectra),
      wall_(std::move(wall)) {
  terminals.leftCols(ports()) = sources.ports;
  for (Eigen::Index i = 0; i < echo.cols(); ++i) terminals(sources.modes[i], ports() + i) = 1;
  if (spectra == nullptr) return;
  fading_ = (-lift * wavenumbers_of(spectra->waves)).max(-100).min(most_sharpening).exp();
  const Eigen::MatrixXcd reflected = reflections();
  const Eigen::MatrixXcd of_ports = reflected * sources.ports;
  flux += sources.ports.transpose() * of_ports;
  if (echo.size() == 0) return;
  Eigen::MatrixXcd loop = -times(echo, reflected(sources.modes, sources.modes).eval());
  loop.diagonal().array() += 1;
  echo = Lu<Complex>(std::move(loop)).solve(echo);
  const Eigen::MatrixXcd received = of_ports(sources.modes, Eigen::all);
  const Eigen::MatrixXcd amplitudes = echo * received;
  flux += received.transpose() * amplitudes;
  for (Eigen::Index i = 0; i < echo.cols(); ++i)
    terminals.row(sources.modes[i]).head(ports()) = amplitudes.row(i);
}

Eigen::MatrixXcd SiteOnLayers::reflections() const {
  const Eigen::MatrixXd& spectra = spectra_->spectra;
  const Eigen::ArrayXcd weights = wall_->reflected * fading_.square();
  Eigen::MatrixXcd all = Eigen::MatrixXcd::Zero(spectra.cols(), spectra.cols());
  const auto fill = [&](Eigen::Index first, Eigen::Index count, Eigen::Index partners) {
    WaveSupport support;
    for (Eigen::Index i = first; i < first + count; ++i) support.unite(spectra_->supports[i]);
    const std::vector<Eigen::Index> waves = support.among(spectra_->waves);
    const Eigen::MatrixXd taken = spectra(waves, Eigen::seqN(first, partners));
    const Eigen::MatrixXcd block = weighted_products(taken.leftCols(count), weights(waves), taken);
    all.block(first, first, count, partners) = block;
    all.block(first, first, partners, count) = block.transpose();
  };
  if (!sources_.is_round) {
    fill(0, all.rows(), all.rows());
    return all;
  }
  // An emitter reflects into the orders that it drives, and so into no others that matter.
  Eigen::Index driven = ports();
  const auto order_of = [&](Eigen::Index source) {
    return sources_.multipoles[source - ports()].azimuth.order;
  };
  for (Eigen::Index source = ports(); source < all.rows(); ++source)
    if (!sources_.ports.row(source).isZero(0) ||
        (driven == source && source > ports() && order_of(source) == order_of(source - 1)))
      driven = source + 1;
  if (ports() > 0) fill(0, ports(), driven);
  for (Eigen::Index first = ports(), count = 0; first < all.rows(); first += count) {
    const auto number_of = [](const Multipole& multipole) { return multipole.azimuth.number(); };
    count =
        std::ranges::count(sources_.multipoles, number_of(sources_.multipoles[first - ports()]), number_of);
    fill(first, count, count);
  }
  return all;
}

Spectrum SiteOnLayers::spectrum_of(Eigen::Index terminal) const {
  Spectrum spectrum;
  std::vector<Eigen::Index> parts;
  for (Eigen::Index source = 0; source < terminals.rows(); ++source)
    if (terminals(source, terminal) != 0.0) parts.push_back(source);
  for (const Eigen::Index source : parts) spectrum.support.unite(spectra_->supports[source]);
  spectrum.waves = spectrum.support.among(spectra_->waves);
  spectrum.amplitudes.setZero(std::ssize(spectrum.waves));
  for (const Eigen::Index source : parts) {
    const Complex weight = terminals(source, terminal);
    const double* all = spectra_->spectra.col(source).data();
    for (Eigen::Index i = 0; const Eigen::Index wave : spectrum.waves)
      spectrum.amplitudes[i++] += weight * (all[wave] * fading_[wave]);
  }
  return spectrum;
}

double SiteOnLayers::visibility(Eigen::Index terminal, const Eigen::ArrayXd& strengths) const {
  const Spectrum spectrum = spectrum_of(terminal);
  double sum = 0;
  for (Eigen::Index i = 0; const Eigen::Index wave : spectrum.waves)
    sum += std::norm(spectrum.amplitudes[i++]) * strengths[wave];
  return sum;
}

Eigen::MatrixXcd SiteOnLayers::flux_from(const SiteOnLayers& other,
                                         const std::array<Eigen::MatrixXd, 2>& transfers,
                                         bool is_on_one_side) const {
  const auto& [along, across] = transfers;
  const Eigen::ArrayXcd& answer = is_on_one_side ? other.wall_->reflected : other.wall_->transmitted;
  Eigen::MatrixXcd arriving(other.terminals.cols(), fading_.size());
  for (Eigen::Index terminal = 0; terminal < arriving.rows(); ++terminal) {
    Spectrum sent = other.spectrum_of(terminal);
    for (Eigen::Index i = 0; const Eigen::Index wave : sent.waves) sent.amplitudes[i++] *= answer[wave];
    const auto& [xs, zs] = sent.support;
    const Eigen::MatrixXcd turned =
        times_transposed(Eigen::MatrixXcd::Map(sent.amplitudes.data(), std::ssize(xs), std::ssize(zs)),
                         across(Eigen::all, zs).eval());
    const Eigen::MatrixXcd moved = times_transposed(turned.transpose().eval(), along(Eigen::all, xs).eval());
    arriving.row(terminal) = (moved.transpose().reshaped().array() * fading_).transpose();
  }
  return times(times(arriving, spectra_->spectra), terminals).transpose();
}

void SiteOnLayers::add_field(Eigen::Index terminal, Complex weight, SurfacePoint origin,
                             std::span<const SurfacePoint> points, std::span<const double> depths,
                             IncidentField::Values values) {
  constexpr std::size_t most_kept = 3;
  const auto known = std::ranges::find_if(
      at_depths_, [&](const AtDepths& each) { return std::ranges::equal(each.depths, depths); });
  if (known != at_depths_.end()) {
    at_depths_.splice(at_depths_.begin(), at_depths_, known);
  } else {
    if (at_depths_.size() == most_kept) at_depths_.pop_back();
    at_depths_.push_front({{depths.begin(), depths.end()}, wall_->potentials(depths)});
  }
  if (!known_spectra_.contains(terminal)) known_spectra_.emplace(terminal, spectrum_of(terminal));
  AtDepths& here = at_depths_.front();
  const auto add_from = [&](auto& tables) {
    tables.try_emplace(terminal, spectra_->waves, here.potentials, known_spectra_.at(terminal))
        .first->second.add(weight, origin, points, values);
  };
  spectra_->waves.are_polar() ? add_from(here.polar_tables) : add_from(here.tables);
}

}  // namespace foucault::probes
