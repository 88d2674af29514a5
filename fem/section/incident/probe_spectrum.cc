#include "foucault/fem/section/incident/probe_spectrum.h"

namespace foucault::section {

ProbeSpectrum::ProbeSpectrum(const Setup& setup, std::vector<ProbePart> probe, FilonRule wavenumbers)
    : parts(std::move(probe)), rule(std::move(wavenumbers)), arriving(parts.size()) {
  for (const double k : rule.nodes()) {
    air_waves.emplace_back(setup, k);
    for (std::size_t i = 0; i < parts.size(); ++i)
      arriving[i].push_back(air_waves.back().at(parts[i].spread, 0));
  }
}

const std::vector<double>& ProbeSpectrum::field_weights(std::size_t part, double lateral) {
  std::vector<double>& weights = field_weights_[{part, lateral}];
  if (weights.empty()) weights = rule.weights(parts[part].pattern, lateral);
  return weights;
}

const std::vector<double>& ProbeSpectrum::echo_weights(std::size_t source, std::size_t receiver) {
  std::vector<double>& weights = echo_weights_[{source, receiver}];
  if (!weights.empty()) return weights;
  weights = rule.weights(parts[source].pattern.read_by(parts[receiver].pattern),
                         parts[receiver].x - parts[source].x);
  for (std::size_t n = 0; n < weights.size(); ++n)
    weights[n] *= arriving[source][n] * arriving[receiver][n] / air_waves[n].at_own_sheet();
  return weights;
}

}  // namespace foucault::section
