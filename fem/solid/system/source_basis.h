#pragma once

#include "foucault/fem/solid/system/incident.h"

namespace foucault::solid {

/// Seen from the bodies, the fields of all channels at all places span few dimensions. Only those are solved
/// for.
class SourceBasis {
 public:
  /// Each field is met so closely that a scan errs by `accuracy` of its peak.
  SourceBasis(const Scene& scene, const Sizes& sizes, IncidentField& field, double accuracy);

  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
  /// The least peak of a scan, over the strongest coupling between two sources.
  [[nodiscard]] double overlap() const { return overlap_; }
  /// From what the bodies add to the flux between each two sources, to the readings over (place, channel).
  [[nodiscard]] std::vector<Complex> readings(const Scene& scene, const Eigen::MatrixXcd& couplings) const;

 private:
  std::vector<Source> sources_;
  double overlap_ = 1;
  Eigen::MatrixXcd mixture_;  ///< Over the sources and (place, channel).
};

}  // namespace foucault::solid
