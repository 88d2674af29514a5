#include "foucault/fem/core/scan_error.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace foucault {
namespace {

/// Over the largest of `sizes` in each scan.
double worst_error(const Setup& setup, std::span<const Complex> delta, const Response& reference,
                   std::span<const Complex> sizes, double faintest) {
  const std::vector<Channel> channels = channels_of(setup);
  const std::size_t per_frequency = setup.scan.x_mm.size() * channels.size();
  double worst = 0;
  for (std::size_t first = 0; first < delta.size(); first += per_frequency) {
    std::vector<double> difference(channels.size());
    std::vector<double> peak(difference.size());
    for (std::size_t i = first; i < first + per_frequency; ++i) {
      const std::size_t scan = scan_of(setup.probe, channels[i % channels.size()]);
      const double gap = std::norm(delta[i] - reference.delta[i]);
      if (!std::isfinite(gap)) return infinity;
      difference[scan] = std::max(difference[scan], gap);
      peak[scan] = std::max({peak[scan], std::norm(sizes[i]), std::norm(faintest * reference.base[i])});
    }
    for (std::size_t scan = 0; scan < peak.size(); ++scan)
      if (difference[scan] > 0) worst = std::max(worst, std::sqrt(difference[scan] / peak[scan]));
  }
  return worst;
}

}  // namespace

std::size_t scan_of(const Probe& probe, const Channel& channel) {
  return channel.is_coil() || !probe.slots.empty() ? channel.part : probe.coils.size() + channel.part;
}

double scan_error(const Setup& setup, std::span<const Complex> delta, const Response& reference) {
  if (!setup.specimen.features.empty()) return error_beside_features(setup, delta, reference);
  return worst_error(setup, delta, reference, reference.delta, faintest_signal);
}

double error_beside_features(const Setup& setup, std::span<const Complex> delta, const Response& reference) {
  return worst_error(setup, delta, reference, reference.delta, faintest_beside_features);
}

double feature_error(const Setup& setup, std::span<const Complex> delta, const Response& reference) {
  const std::size_t positions = setup.scan.x_mm.size();
  const std::size_t channels = channels_of(setup).size();
  std::vector<Complex> sizes = reference.delta;
  for (std::size_t first = 0; first < sizes.size() && positions > 1; first += positions * channels) {
    Eigen::Map<Eigen::ArrayXXcd> scans(&sizes[first], channels, positions);
    const Eigen::ArrayXcd means = scans.rowwise().mean();
    scans = (scans.colwise() - means).abs().max(flattest_signal * scans.abs()).cast<Complex>();
  }
  return worst_error(setup, delta, reference, sizes, faintest_signal);
}

}  // namespace foucault
