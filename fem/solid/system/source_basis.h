#pragma once

#include "foucault/fem/solid/system/goals.h"
#include "foucault/fem/solid/system/incident.h"
#include "foucault/fem/solid/system/lit_scene.h"

namespace foucault::solid {

/// Seen from the bodies, the fields of all channels at all places span few dimensions. Only those are solved
/// for.
class SourceBasis {
 public:
  /// Each field is met so closely that a scan errs by `accuracy` of its peak.
  SourceBasis(const LitScene& lit, const Sizes& sizes, double accuracy);

  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
  /// For each source that is a coil or a sensor, a reading in which it has a part.
  [[nodiscard]] Goals goals(const Scene& scene) const;
  /// From what the bodies add to the flux between each two sources, to the readings over (place, channel). Of
  /// two stages, those are what the first reads more than the second.
  [[nodiscard]] std::vector<Complex> readings(const Scene& scene,
                                              std::span<const Eigen::MatrixXcd> couplings) const;

 private:
  std::vector<Source> sources_;
  std::vector<std::size_t> places_;  ///< Of each source, among the scene's.
  Eigen::MatrixXcd mixture_;         ///< Over these sources and (place, the probe's source).
  Eigen::MatrixXcd echo_;
};

}  // namespace foucault::solid
