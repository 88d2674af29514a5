#include "foucault/fem/probe/sites/free_probe.h"

#include <algorithm>
#include <map>

namespace foucault::probes {
namespace {

/// Points on the parts next to any site of a cluster, in its coordinates.
std::vector<Vector> neighbours_of(const Layout& layout, std::size_t cluster) {
  constexpr std::size_t nearest_sites = 3;
  constexpr int steps_up = 6;
  std::vector<Vector> points;
  for (const Site& site : layout.sites) {
    if (site.cluster != cluster || !layout.clusters[cluster].cores) continue;
    std::multimap<double, const Site*> others;
    for (const Site& other : layout.sites)
      if (&other != &site && layout.face_one_side(site, other))
        others.emplace(std::hypot(other.place.x - site.place.x, other.place.z - site.place.z), &other);
    for (std::size_t count = 0; const auto& entry : others) {
      if (++count > nearest_sites) break;
      const Frame frame = entry.second->frame.within(site.frame);
      const auto add = [&](const std::vector<Vector>& rim) {
        for (std::size_t i = 0; i < rim.size() / 2; ++i)
          for (int step = 0; step <= steps_up; ++step)
            points.push_back(frame.global(rim[i] + (rim[i + rim.size() / 2] - rim[i]) * step / steps_up));
      };
      const Cluster& other = layout.clusters[entry.second->cluster];
      for (const Emitter& emitter : other.emitters) add(emitter.rim_points(emitter.radius() / 2));
      if (!other.cores) continue;
      for (const CoreRing& ring : other.cores->rings)
        for (const double inset : {0.0, ring.section.width() / 3}) {
          const RingSection& whole = ring.section;
          const Emitter rims{other.cores->frame,
                             {whole.inner + inset, whole.outer - inset, whole.low, whole.high}};
          add(rims.rim_points(whole.outer / 2));
        }
    }
  }
  return points;
}

/// For each of a cluster's emitters, whether it is driven at any site.
std::vector<bool> driven_in(const Layout& layout, std::size_t cluster) {
  std::vector<bool> driven(layout.clusters[cluster].emitters.size());
  for (const Site& site : layout.sites)
    for (std::size_t i = 0; i < driven.size() && site.cluster == cluster; ++i)
      driven[i] = driven[i] || site.are_driven[i];
  return driven;
}

/// Between the emitters of a cluster and those of the same, or of another that lies at `frame`.
Eigen::MatrixXd emitter_fluxes(const Layout& layout, std::size_t first, std::size_t second,
                               const std::optional<Frame>& frame) {
  const std::vector<Emitter>& own = layout.clusters[first].emitters;
  std::vector<Emitter> moved = layout.clusters[second].emitters;
  if (frame)
    for (Emitter& emitter : moved)
      emitter.frame = {frame->global(emitter.frame.centre), frame->directions * emitter.frame.directions};
  const std::vector<Emitter>& others = frame ? moved : own;
  const std::array driven{driven_in(layout, first), driven_in(layout, second)};
  Eigen::MatrixXd flux = Eigen::MatrixXd::Zero(std::ssize(own), std::ssize(others));
  for (Eigen::Index i = 0; i < flux.rows(); ++i)
    for (Eigen::Index j = 0; j < flux.cols(); ++j) {
      if (!frame && j < i)
        flux(i, j) = flux(j, i);
      else if (driven[0][i] || driven[1][j])
        // The smaller one samples the smoother field.
        flux(i, j) = others[j].moment || (!own[i].moment && own[i].radius() >= others[j].radius())
                         ? mutual_flux(own[i], others[j])
                         : mutual_flux(others[j], own[i]);
    }
  return flux;
}

Eigen::MatrixXd flux_between(const FreeProbe& probe, const Site& first, const Site& second) {
  const ClusterSources& own = probe.sources[first.cluster];
  const ClusterSources& others = probe.sources[second.cluster];
  Eigen::MatrixXd flux = Eigen::MatrixXd::Zero(own.size(), others.size());
  const Layout& layout = probe.layout;
  if (!layout.face_one_side(first, second)) return flux;
  const Cluster& here = layout.clusters[first.cluster];
  const Cluster& there = layout.clusters[second.cluster];
  flux.topLeftCorner(own.ports.cols(), others.ports.cols()) =
      emitter_fluxes(layout, first.cluster, second.cluster, second.frame.within(first.frame));
  flux.rightCols(std::ssize(others.multipoles)) =
      flux_through_cores(there, others, here, own, first.frame.within(second.frame)).transpose();
  const Eigen::MatrixXd received =
      flux_through_cores(here, own, there, others, second.frame.within(first.frame));
  for (Eigen::Index i = 0; i < received.rows(); ++i) {
    const Eigen::Index known = own.multipoles[i].azimuth.order > 0 ? others.size() : others.ports.cols();
    flux.row(own.ports.cols() + i).head(known) = received.row(i).head(known);
  }
  return flux;
}

}  // namespace

FreeProbe::FreeProbe(Layout sites, const Frequency& at, const Demand& asked)
    : layout(std::move(sites)), frequency(at), demand(asked) {
  std::array<double, 2> spans{};
  for (const Site& site : layout.sites)
    spans = {std::max(spans[0], std::abs(site.place.x - layout.sites.front().place.x)),
             std::max(spans[1], std::abs(site.place.z - layout.sites.front().place.z))};
  sources.reserve(layout.clusters.size());
  for (std::size_t i = 0; const Cluster& cluster : layout.clusters) {
    sources.emplace_back(cluster, neighbours_of(layout, i), frequency, demand);
    if (cluster.surface)
      spectra.emplace_back(
          cluster, *cluster.surface, sources.back(),
          layout.sites.size() > 1 ? std::optional(std::max(spans[0], spans[1])) : std::nullopt);
    own_fluxes.push_back(emitter_fluxes(layout, i, i, std::nullopt));
    ++i;
  }

  const auto acts = [&](const Site& site) {
    return layout.clusters[site.cluster].cores || std::ranges::count(site.are_driven, true) > 0;
  };
  for (std::size_t i = 0; i < layout.sites.size(); ++i)
    for (std::size_t j = 0; j < i; ++j) {
      const Site& first = layout.sites[i];
      const Site& second = layout.sites[j];
      if (!acts(first) && !acts(second)) continue;
      auto alike = std::ranges::find_if(pairings, [&](const Pairing& pairing) {
        const Site& one = layout.sites[pairing.pairs.front()[0]];
        const Site& other = layout.sites[pairing.pairs.front()[1]];
        return one.cluster == first.cluster && other.cluster == second.cluster &&
               other.frame.within(one.frame).is_like(second.frame.within(first.frame),
                                                     layout.clusters[one.cluster].size());
      });
      if (alike == pairings.end()) {
        alike = pairings.insert(alike, {{}, flux_between(*this, first, second)});
        if (!spectra.empty()) {
          const SurfaceWaves& to = spectra[first.cluster].waves;
          const SurfaceWaves& from = spectra[second.cluster].waves;
          alike->transfers = {to.x.from_other(from.x, first.place.x - second.place.x),
                              to.z.from_other(from.z, first.place.z - second.place.z)};
        }
      }
      alike->pairs.push_back({i, j});
    }
}

bool FreeProbe::serves(const Layout& other, const Frequency& at, const Demand& asked) const {
  const auto has_eddy_currents = [&](const Cluster& cluster) {
    return cluster.cores && std::ranges::any_of(cluster.cores->rings, [&](const CoreRing& ring) {
             return conducts(ring, std::max(at.highest_hz, frequency.highest_hz));
           });
  };
  const auto has_cores = [](const Cluster& cluster) { return cluster.cores.has_value(); };
  const bool is_asked_alike =
      asked.tolerance == demand.tolerance &&
      (asked.bodies == Demand::Bodies::none) == (demand.bodies == Demand::Bodies::none);
  return (at == frequency || std::ranges::none_of(layout.clusters, has_eddy_currents)) &&
         (is_asked_alike || std::ranges::none_of(layout.clusters, has_cores)) && layout.is_like(other);
}

}  // namespace foucault::probes
