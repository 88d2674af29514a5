#include "foucault/fem/probe/probe_on_layers.h"

#include <algorithm>
#include <numeric>

#include "foucault/fem/core/solver.h"
#include "foucault/fem/probe/sites/free_probe.h"
#include "foucault/fem/probe/sites/site_on_layers.h"
#include "foucault/support/dense/factorisations.h"

namespace foucault::probes {
namespace {

/// A mode becomes a source if the layers send back more than this many tolerances of it.
constexpr double stirred_echo_per_tolerance = 2;
/// A neighbour's mode is left out of a port's field below this many tolerances of that.
constexpr double neighbour_share_per_tolerance = 0.03;

/// All sites together. Its terminals are the probe's ports, and then the modes of one site after another.
class CoupledSites {
 public:
  CoupledSites(const FreeProbe& free, const Setup& setup, const Frequency& frequency)
      : free_(free), layout_(setup), ports_(std::ssize(ports_of(setup))), owners_(ports_) {
    std::vector<std::shared_ptr<const Wall>> walls(layout_.clusters.size());
    for (std::size_t i = 0; i < walls.size(); ++i)
      if (const std::optional<Surface>& surface = layout_.clusters[i].surface)
        walls[i] = (surface->is_flat() ? flat_wall : tube_wall)(setup.specimen, frequency.s, *surface,
                                                                free.spectra[i].waves);
    for (const Site& site : layout_.sites) {
      const std::size_t twin =
          std::ranges::find_if(
              layout_.sites,
              [&](const Site& other) { return other.cluster == site.cluster && other.lift == site.lift; }) -
          layout_.sites.begin();
      sites_.push_back(twin < sites_.size() ? sites_[twin]
                                            : std::make_shared<SiteOnLayers>(
                                                  free.sources[site.cluster],
                                                  has_layers() ? &free.spectra[site.cluster] : nullptr,
                                                  walls[site.cluster], site.lift));
      std::vector<Eigen::Index>& numbers = numbers_.emplace_back(site.ports.begin(), site.ports.end());
      for (Eigen::Index terminal = 0; terminal < sites_.back()->terminals.cols(); ++terminal) {
        if (terminal >= sites_.back()->ports()) {
          numbers.push_back(std::ssize(owners_));
          owners_.emplace_back();
        }
        owners_[numbers[terminal]] = {sites_.size() - 1, terminal};
      }
    }
    couple();
  }

  [[nodiscard]] bool has_layers() const { return !free_.spectra.empty(); }
  [[nodiscard]] Eigen::Index modes() const { return std::ssize(owners_) - ports_; }

  /// Chooses the sources, and returns the echo of those that are modes.
  Eigen::MatrixXcd choose_sources(const Demand& demand, bool is_shared,
                                  std::vector<ProbeOnLayers::Source>& sources) const {
    const Eigen::VectorXd seen = visibilities(is_shared || demand.bodies == Demand::Bodies::any);
    for (Eigen::Index port = 0; port < ports_; ++port) {
      ProbeOnLayers::Source& source = sources.emplace_back(source_of(port, 1));
      for (Eigen::Index mode = 0; mode < amplitudes_.rows(); ++mode)
        if (is_shared || std::abs(amplitudes_(mode, port)) * std::sqrt(seen[ports_ + mode] / seen[port]) >
                             neighbour_share_per_tolerance * demand.tolerance)
          source.shares.push_back(source_of(ports_ + mode, amplitudes_(mode, port)).shares.front());
    }
    if (demand.bodies == Demand::Bodies::none) return {};
    std::vector<Eigen::Index> stirred;
    std::vector<double> scales;
    for (Eigen::Index mode = 0; mode < modes(); ++mode) {
      const auto [site, terminal] = owners_[ports_ + mode];
      const double susceptance =
          free_.sources[layout_.sites[site].cluster].susceptances[terminal - sites_[site]->ports()];
      if (susceptance * seen[ports_ + mode] < stirred_echo_per_tolerance * demand.tolerance) continue;
      // At this strength, a mode's flux through itself is its echo.
      stirred.push_back(mode);
      scales.push_back(std::sqrt(susceptance));
      sources.push_back(source_of(ports_ + mode, scales.back()));
    }
    const Eigen::VectorXd undo = Eigen::VectorXd::Map(scales.data(), std::ssize(scales)).cwiseInverse();
    return undo.asDiagonal() * echo_(stirred, stirred) * undo.asDiagonal();
  }

  Eigen::MatrixXcd flux;  ///< Between the ports, where one is driven.

 private:
  void couple() {
    Eigen::MatrixXcd between = Eigen::MatrixXcd::Zero(std::ssize(owners_), std::ssize(owners_));
    for (const FreeProbe::Pairing& pairing : free_.pairings) {
      const auto [i, j] = pairing.pairs.front();
      Eigen::MatrixXcd linked =
          times(times(sites_[i]->terminals.transpose().eval(), pairing.flux), sites_[j]->terminals);
      if (has_layers())
        linked += sites_[i]->flux_from(*sites_[j], pairing.transfers,
                                       layout_.face_one_side(layout_.sites[i], layout_.sites[j]));
      for (const auto& [first, second] : pairing.pairs) {
        between(numbers_[first], numbers_[second]) = linked;
        between(numbers_[second], numbers_[first]) = linked.transpose();
      }
    }
    flux = between.topLeftCorner(ports_, ports_);
    echo_ = Eigen::MatrixXcd::Zero(modes(), modes());
    Eigen::MatrixXcd loop = Eigen::MatrixXcd::Identity(modes(), modes());
    for (Eigen::Index i = 0, first = 0; i < std::ssize(sites_); first += sites_[i++]->echo.rows()) {
      const Site& site = layout_.sites[i];
      const Eigen::MatrixXcd& own = sites_[i]->echo;
      flux(site.ports, site.ports) += sites_[i]->flux + free_.own_fluxes[site.cluster];
      echo_.block(first, first, own.rows(), own.rows()) = own;
      if (own.size() > 0 && sites_.size() > 1)
        loop.middleRows(first, own.rows()) -=
            times(own, between.block(ports_ + first, ports_, own.rows(), modes()));
    }
    if (modes() == 0 || sites_.size() == 1) return;
    echo_ = Lu<Complex>(std::move(loop)).solve(echo_);
    amplitudes_ = times(echo_, between.bottomLeftCorner(modes(), ports_));
    flux += times(between.topRightCorner(ports_, modes()), amplitudes_);
  }

  [[nodiscard]] Eigen::VectorXd visibilities(bool before_mirror) const {
    Eigen::VectorXd seen = Eigen::VectorXd::Zero(std::ssize(owners_));
    for (std::size_t i = 0; i < sites_.size() && modes() > 0; ++i) {
      if (const std::size_t twin = std::ranges::find(sites_, sites_[i]) - sites_.begin(); twin < i) {
        seen(numbers_[i]) = seen(numbers_[twin]).eval();
        continue;
      }
      const Wall& wall = sites_[i]->wall();
      const Eigen::ArrayXd strengths =
          before_mirror ? wall.mirrored : Eigen::ArrayXd(wall.reflected.abs2().sqrt());
      for (Eigen::Index terminal = 0; const Eigen::Index number : numbers_[i])
        seen[number] = sites_[i]->visibility(terminal++, strengths);
    }
    return seen;
  }

  [[nodiscard]] ProbeOnLayers::Source source_of(Eigen::Index number, Complex weight) const {
    const auto [site, terminal] = owners_[number];
    const std::size_t cluster = layout_.sites[site].cluster;
    const Eigen::Index ports = sites_[site]->ports();
    bool is_odd = false;
    if (terminal >= ports) {
      const ClusterSources& sources = free_.sources[cluster];
      is_odd = sources.multipoles[sources.modes[terminal - ports] - ports].azimuth.is_sine;
    } else {
      const Emitter& emitter = layout_.clusters[cluster].emitters[terminal];
      is_odd = std::abs((emitter.frame.directions * emitter.moment.value_or(Vector::UnitZ()))[2]) > 0.5;
    }
    return {{{sites_[site], layout_.sites[site].place, terminal, weight}}, is_odd};
  }

  const FreeProbe& free_;
  Layout layout_;
  Eigen::Index ports_;
  std::vector<std::shared_ptr<SiteOnLayers>> sites_;
  std::vector<std::vector<Eigen::Index>> numbers_;            ///< Of each site's terminals.
  std::vector<std::pair<std::size_t, Eigen::Index>> owners_;  ///< Each terminal's site, and its place there.
  Eigen::MatrixXcd echo_;
  Eigen::MatrixXcd amplitudes_;  ///< Of the modes, for each port, by the other sites' doing.
};

/// Moves the first entry that fits to the front, or makes one there. Only so many are kept.
template <class Entry, class Fits, class Make>
const Entry& recall(std::list<Entry>& entries, std::size_t most, const Fits& fits, const Make& make) {
  if (const auto known = std::ranges::find_if(entries, fits); known != entries.end()) {
    entries.splice(entries.begin(), entries, known);
  } else {
    if (entries.size() == most) entries.pop_back();
    entries.push_front(make());
  }
  return entries.front();
}

}  // namespace

ProbeOnLayers::ProbeOnLayers(std::shared_ptr<const FreeProbe> free, const Setup& setup,
                             const Frequency& frequency, const Demand& demand)
    : free_(std::move(free)), is_flat_(setup.specimen.geometry != Geometry::tube), network_(setup) {
  const CoupledSites sites(*free_, setup, frequency);
  Eigen::MatrixXcd driven = Eigen::MatrixXcd::Zero(sites.flux.rows(), network_.drives());
  for (Eigen::Index drive = 0; drive < driven.cols(); ++drive)
    for (const Term& term : network_.excitations()[drive])
      driven.col(drive) += term.weight * sites.flux.col(static_cast<Eigen::Index>(term.index));
  const Eigen::VectorXcd fluxes = network_.fluxes(driven);
  for (const Channel& channel : channels_of(setup))
    readings_.push_back(reading_per_flux(setup.probe, channel, frequency) * fluxes[std::ssize(readings_)]);
  if (sites.has_layers())
    network_ = ProbeNetwork(setup, sites.choose_sources(demand, frequency.shared.has_value(), sources_));
}

void ProbeOnLayers::evaluate(std::size_t source, std::span<const SurfacePoint> points,
                             std::span<const double> depths, Values values) {
  for (const std::span<Complex> part : {values.x, values.z, values.down}) std::ranges::fill(part, 0);
  for (const Share& share : sources_[source].shares)
    share.site->add_field(share.terminal, share.weight, share.place, points, depths, values);
}

std::shared_ptr<ProbeOnLayers> ProbeModels::of(const Setup& setup, const Frequency& frequency,
                                               const Demand& demand) {
  // Enough for the lift-offs and the frequencies of a training set.
  constexpr std::size_t most_free = 16;
  constexpr std::size_t most_on_layers = 4;
  Setup bare{setup.specimen, setup.probe, Drive::at(frequency)};
  bare.specimen.features.clear();
  const auto make = [&] {
    const Layout layout(bare);
    const auto& free = recall(
        free_, most_free, [&](const auto& each) { return each->serves(layout, frequency, demand); },
        [&] { return std::make_shared<const FreeProbe>(layout, frequency, demand); });
    return Known{bare, demand, std::make_shared<ProbeOnLayers>(free, bare, frequency, demand)};
  };
  return recall(
             known_, most_on_layers,
             [&](const Known& each) { return each.setup == bare && each.demand == demand; }, make)
      .model;
}

Demand demand_of(const Inspection& inspection, double tolerance) {
  const Specimen& specimen = inspection.setup.specimen;
  std::vector<Body> bodies = inspection.defects;
  for (const Feature& feature : specimen.features) bodies.push_back(feature.body);
  if (bodies.empty()) return {tolerance};
  const bool are_voids =
      std::ranges::all_of(bodies, [](const Body& body) { return body.material == Material{}; });
  // Steel's reflection passes through 0, where that of its flux and of its currents cancel.
  const bool is_magnetic = std::ranges::any_of(
      specimen.layers, [](const Layer& layer) { return layer.material.relative_permeability != 1; });
  return {tolerance, are_voids && !is_magnetic ? Demand::Bodies::voids : Demand::Bodies::any};
}

}  // namespace foucault::probes
