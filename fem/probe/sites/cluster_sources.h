#pragma once

#include "foucault/fem/probe/cores/multipole.h"
#include "foucault/fem/probe/sites/demand.h"
#include "foucault/fem/probe/sites/layout.h"

namespace foucault::probes {

/// A cluster in free space, as a few real sources: its emitters, then multipoles on its cores. Some of those
/// are what the emitters induce. The others are modes, which answer the fields that come back from outside.
struct ClusterSources {
  /// `neighbours` are points on other parts of the probe.
  ClusterSources(const Cluster& cluster, std::span<const Vector> neighbours, const Frequency& frequency,
                 const Demand& demand);

  [[nodiscard]] Eigen::Index size() const { return ports.rows(); }

  std::optional<CoreGrid> grid;
  std::vector<Multipole> multipoles;  ///< In the order of their Azimuth.
  /// Whether the surface is the same all round the cores' axis. It then couples no two Azimuths.
  bool is_round = false;
  bool has_coaxial_emitters = false;  ///< All are round coils about that axis.

  Eigen::MatrixXcd ports;           ///< Each emitter with what it induces, over (source, emitter).
  Eigen::MatrixXcd induced_flux;    ///< What the cores add to the flux between the emitters.
  std::vector<Eigen::Index> modes;  ///< Their places among the sources.
  Eigen::MatrixXcd response;        ///< The modes' amplitudes, for the flux that each receives.
  std::vector<double>
      susceptances;  ///< The sizes of its diagonal, the same for frequencies that share a mesh.
};

/// The flux through each of one cluster's multipoles from each source of another, whose coordinates `frame`
/// turns into the first one's. That between an order 0 here and a higher one there is left out.
Eigen::MatrixXd flux_through_cores(const Cluster& own, const ClusterSources& own_sources,
                                   const Cluster& other, const ClusterSources& other_sources,
                                   const Frame& frame);

}  // namespace foucault::probes
