#pragma once

#include "foucault/fem/probe/sites/cluster_spectra.h"

namespace foucault::probes {

/// All that is known of a probe before the layers are: the dear part, which a training set needs only once.
struct FreeProbe {
  FreeProbe(Layout sites, const Frequency& at, const Demand& asked);

  [[nodiscard]] bool serves(const Layout& other, const Frequency& at, const Demand& asked) const;

  /// Sites that lie alike to each other, as the neighbours in an array do.
  struct Pairing {
    std::vector<std::array<std::size_t, 2>> pairs;
    Eigen::MatrixXd flux;  ///< In free space, between the first one's sources and the second's.
    /// From the second one's waves to the first's, along x and along z.
    std::array<Eigen::MatrixXd, 2> transfers;
  };

  Layout layout;
  Frequency frequency;
  Demand demand;
  std::vector<ClusterSources> sources;      ///< For each cluster.
  std::vector<ClusterSpectra> spectra;      ///< Likewise, but none in free space.
  std::vector<Eigen::MatrixXd> own_fluxes;  ///< Between each cluster's bare emitters, where one is driven.
  std::vector<Pairing> pairings;            ///< Of all pairs that may act on each other.
};

}  // namespace foucault::probes
