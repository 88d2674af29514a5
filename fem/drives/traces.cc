#include "foucault/fem/drives/traces.h"

#include <algorithm>

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/drives/scan_sizes.h"

namespace foucault::drives {
namespace {

/// Of its companion a little later, so that a zero crossing is no place of endless precision.
constexpr double companion_share = 0.1;
/// Of the range, for a signal that is still arriving: the front of a diffusion has no digits to get right.
constexpr double faintest_arriving = 1e-4;

std::vector<Channel> channels_at_frequencies(Setup setup) {
  setup.drive = {};
  return channels_of(setup);
}

/// Flux linkages, flux densities and a source's current, from the readings at given currents.
ComplexRows fluxes_of(const Setup& setup, const TimeTransform& transform, const ComplexRows& readings,
                      const ComplexRows& shares) {
  const std::vector<Channel> in_time = channels_of(setup);
  const std::vector<Channel> solved = channels_at_frequencies(setup);
  ComplexRows fluxes(readings.rows(), readings.cols());
  for (Eigen::Index node = 0; node < readings.rows(); ++node) {
    Frequency frequency;
    frequency.s = transform.nodes[node];
    for (Eigen::Index i = 0; i < readings.cols(); ++i) {
      const std::size_t channel = i % solved.size();
      fluxes(node, i) = shares(node, i / solved.size()) *
                        (in_time[channel].quantity == Channel::Quantity::current
                             ? setup.probe.coils[in_time[channel].part].current
                             : readings(node, i) / reading_per_flux(setup.probe, solved[channel], frequency));
    }
  }
  return fluxes;
}

/// Each channel's value or, for a voltage, its slope.
RealRows weighted(const Setup& setup, const RealRows& values, const RealRows& slopes, const RealRows& parts) {
  const std::vector<Channel> channels = channels_of(setup);
  RealRows result = times(values, parts);
  const RealRows of_slopes = times(slopes, parts);
  for (Eigen::Index i = 0; i < parts.cols(); ++i)
    if (channels[i % channels.size()].quantity == Channel::Quantity::voltage)
      result.col(i) = of_slopes.col(i);
  return result;
}

/// How far the answers differ from each other, in the units of each time's reading.
RealRows ranges_of(const Setup& setup, const TimeTransform& transform, const ComplexRows& fluxes) {
  // The answer of the probe in air is a constant, of which the transform leaves a small part of its error.
  constexpr double constant_share = 1e-4;
  const RealRows range = (fluxes.rowwise() - fluxes.row(0)).cwiseAbs().colwise().maxCoeff() +
                         constant_share * fluxes.row(0).cwiseAbs();
  return scan_peaks(setup,
                    transform.largest * weighted(setup, RealRows::Ones(transform.times(), 1),
                                                 transform.elapsed.head(transform.times()).inverse(), range));
}

Traces::Part part_of(const Setup& setup, const TimeTransform& transform, const ComplexRows& fluxes,
                     double faintest, const RealRows& least_sizes) {
  const Eigen::Index times = transform.times();
  const RealRows parts = real_then_imaginary(fluxes);
  const RealRows all = weighted(setup, transform.values, transform.slopes, parts);
  const RealRows peaks = scan_peaks(setup, all.cwiseAbs());
  const auto now = peaks.topRows(times).array();
  const auto later = peaks.bottomRows(times).array();
  const RealRows ranges = ranges_of(setup, transform, fluxes);
  RealRows floors = faintest * ranges;
  for (Eigen::Index i = 0; i < ranges.cols(); ++i) {
    // Before a signal is at its strongest, its rise may be lost in the rounding.
    Eigen::Index strongest = 0;
    (now.col(i) / ranges.col(i).array().max(1e-300)).maxCoeff(&strongest);
    for (Eigen::Index t = 0; t < times; ++t)
      if (later(t, i) > 2 * now(t, i) || transform.elapsed[t] < transform.elapsed[strongest])
        floors(t, i) = faintest_arriving * ranges(t, i);
  }
  Traces::Part part{all.topRows(times),
                    now.max(companion_share * later).max(floors.array()).max(least_sizes.array())};
  part.range = worst_ratio(ranges, part.sizes);
  part.terms = worst_ratio(weighted(setup, transform.values.topRows(times).cwiseAbs(),
                                    transform.slopes.topRows(times).cwiseAbs(), parts.cwiseAbs()),
                           part.sizes);
  return part;
}

}  // namespace

ComplexRows current_shares(const Setup& setup, const TimeTransform& transform, const ComplexRows& readings) {
  const std::vector<Channel> channels = channels_at_frequencies(setup);
  const Eigen::Index count = std::ssize(channels);
  const std::optional<Pulse::Source>& source = transform.request.pulse.source;
  ComplexRows loop = ComplexRows::Zero(readings.rows(), readings.cols() / count);
  if (!source) return loop.array() + 1;
  double first_current = 0;
  for (Eigen::Index i = 0; i < count; ++i) {
    if (channels[i].quantity != Channel::Quantity::impedance) continue;
    const double current = setup.probe.coils[channels[i].part].current;
    if (first_current == 0) first_current = current;
    loop += std::pow(current / first_current, 2) * readings(Eigen::all, Eigen::seqN(i, loop.cols(), count));
  }
  if (transform.has_static) loop.row(0).setZero();
  return source->voltage / std::abs(first_current) / (source->resistance + loop.array());
}

double trace_error(const Setup& setup, const std::vector<Complex>& readings,
                   const std::vector<Complex>& reference) {
  // An early voltage's range is that of its flux over its time, some hundred times its later peak.
  constexpr double faintest_before_peak = 100 * faintest_arriving;
  const std::vector<double>& times = setup.drive.samples();
  const RealRows expected = rows_of(reference, times.size()).real();
  const RealRows peaks = scan_peaks(setup, expected.cwiseAbs());
  RealRows sizes = peaks;
  for (Eigen::Index i = 0; i < peaks.cols(); ++i) {
    Eigen::Index strongest = 0;
    const double largest = peaks.col(i).maxCoeff(&strongest);
    for (Eigen::Index t = 0; t < peaks.rows(); ++t)
      sizes(t, i) =
          std::max({peaks(t, i), companion_share * peaks(std::min(t + 1, peaks.rows() - 1), i),
                    (times[t] < times[strongest] ? faintest_before_peak : faintest_decayed) * largest});
  }
  return worst_ratio((rows_of(readings, times.size()).real() - expected).cwiseAbs(), sizes);
}

Traces::Traces(const Setup& setup, const TimeTransform& transform, const Response& answers, double faintest) {
  const ComplexRows sound = rows_of(answers.base, transform.nodes.size());
  const ComplexRows added = rows_of(answers.delta, transform.nodes.size());
  const ComplexRows sound_shares = current_shares(setup, transform, sound);
  const ComplexRows base_fluxes = fluxes_of(setup, transform, sound, sound_shares);
  // A defect changes a source's current, and with it the sound specimen's part of every reading.
  const ComplexRows shares = current_shares(setup, transform, sound + added);
  const ComplexRows delta_fluxes = fluxes_of(setup, transform, added, shares) -
                                   fluxes_of(setup, transform, 0 * added, shares) +
                                   fluxes_of(setup, transform, sound, shares - sound_shares);

  const RealRows ranges = ranges_of(setup, transform, base_fluxes);
  base = part_of(setup, transform, base_fluxes, faintest, 0 * ranges);
  // These are differences of whole readings, and keep their rounding.
  const bool is_difference = transform.request.pulse.source || !setup.specimen.features.empty();
  delta = part_of(setup, transform, delta_fluxes, faintest,
                  is_difference
                      ? (faintest_signal * ranges).cwiseMax(faintest_beside_features * base.sizes).eval()
                      : faintest_signal * base.sizes);
  base.sizes = base_sizes(setup, base.readings.cast<Complex>(), base.sizes);
}

}  // namespace foucault::drives
