#pragma once

#include <Eigen/Core>
#include <vector>

namespace foucault::solid {

/// Readings that stand for all the others when functions are chosen. Each is the coupling of a drive and a
/// receiver, which are sums of sources.
struct Goals {
  /// Over (goal, source): the drives, and below them the receivers, unless each drive is its own.
  Eigen::MatrixXcd sums;
  std::vector<std::size_t> scans;  ///< For each goal. The errors of a scan count by its peak.

  [[nodiscard]] Eigen::Index size() const { return std::ssize(scans); }

  /// `sums`, scaled so that each scan has the peak 1 under these couplings between the sources.
  [[nodiscard]] Eigen::MatrixXcd normalised(const Eigen::MatrixXcd& couplings) const;
};

}  // namespace foucault::solid
