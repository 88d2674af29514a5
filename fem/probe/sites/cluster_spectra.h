#pragma once

#include "foucault/fem/probe/sites/cluster_sources.h"
#include "foucault/fem/probe/surface/wall.h"

namespace foucault::probes {

/// The flux density that a cluster's sources send through its surface in free space, as waves. That is all
/// that the layers feel of them.
struct ClusterSpectra {
  /// Other parts of the probe lie up to `span` away, if there are any.
  ClusterSpectra(const Cluster& cluster, const Surface& surface, const ClusterSources& sources,
                 std::optional<double> span);

  SurfaceWaves waves;
  Eigen::MatrixXd spectra;            ///< Over (wave, source).
  std::vector<WaveSupport> supports;  ///< For each source.

 private:
  void analyse_polar(const Cluster& cluster, const CoreStack& cores, const Surface& surface,
                     const ClusterSources& sources);
};

}  // namespace foucault::probes
