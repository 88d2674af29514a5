#pragma once

#include <map>

#include "foucault/fem/section/incident/probe_part.h"

namespace foucault::section {

/// What the fields of a plain probe have in common at all frequencies and over all layers.
class ProbeSpectrum {
 public:
  ProbeSpectrum(const Setup& setup, std::vector<ProbePart> probe, FilonRule wavenumbers);

  /// The rule's weights for a part's own field, at a distance to its side.
  const std::vector<double>& field_weights(std::size_t part, double lateral);
  /// What the layers' reflection at each wavenumber adds to a reading, per ampere in a source.
  const std::vector<double>& echo_weights(std::size_t source, std::size_t receiver);

  const std::vector<ProbePart> parts;
  const FilonRule rule;
  std::vector<AirWave> air_waves;
  std::vector<std::vector<double>> arriving;  ///< [part][wavenumber], at the surface.

 private:
  std::map<std::pair<std::size_t, double>, std::vector<double>> field_weights_;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<double>> echo_weights_;
};

}  // namespace foucault::section
