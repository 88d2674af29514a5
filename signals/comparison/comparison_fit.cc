#include "foucault/signals/comparison/comparison_fit.h"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <span>

#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/gain_fit.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// With free offsets, the gain is fitted to the curves less their means.
Complex fit_channel_gain(const Comparison& comparison, std::size_t channel,
                         const ComparisonOptions& options) {
  GainFit fit;
  for (const Comparison::Curve& curve : comparison.curves) {
    if (curve.channel != channel) continue;
    const std::vector<std::size_t> points = compared_points(comparison, curve);
    const Complex simulated_mean = options.fit_offset ? mean_at(comparison.simulated.delta, points) : 0;
    for (const std::size_t i : points)
      fit.add(comparison.simulated.delta[i] - simulated_mean, comparison.measured.delta[i]);
  }
  if (!(std::abs(fit.gain()) > 0)) return 1;
  if (!options.fit_gain) return std::polar(1.0, std::arg(fit.gain()));
  return options.fit_phase ? fit.gain() : fit.gain().real();
}

void fit_gains(Comparison& comparison, const ComparisonOptions& options) {
  Signals& simulated = comparison.simulated;
  for (std::size_t channel = 0; channel < simulated.channels.size(); ++channel) {
    const Complex gain = fit_channel_gain(comparison, channel, options);
    for (std::size_t i = channel; i < simulated.delta.size(); i += simulated.channels.size())
      simulated.delta[i] *= gain;
    const std::string& name = simulated.channels[channel].name;
    if (options.fit_gain)
      comparison.fitted.push_back({name + ".gain", options.fit_phase ? std::abs(gain) : gain.real()});
    if (options.fit_phase) comparison.fitted.push_back({name + ".phase_deg", std::arg(gain) / degree});
  }
}

void fit_offsets(Comparison& comparison) {
  const Signals& measured = comparison.measured;
  for (const Comparison::Curve& curve : comparison.curves) {
    const std::vector<std::size_t> points = compared_points(comparison, curve);
    if (points.empty()) continue;
    const Complex offset = mean_at(measured.delta, points) - mean_at(comparison.simulated.delta, points);
    for (const std::size_t i : points) comparison.simulated.delta[i] += offset;
    const std::string name = fmt::format(
        "{}.{}{}.offset", measured.cases[curve.case_index].name, measured.channels[curve.channel].name,
        curve.frequency
            ? fmt::format(".{}{}", measured.samples()[*curve.frequency], measured.is_over_time() ? "s" : "hz")
            : "");
    const ChannelInfo::Parts parts = measured.channels[curve.channel].parts;
    if (parts != ChannelInfo::Parts::imaginary) comparison.fitted.push_back({name + "_re", offset.real()});
    if (parts != ChannelInfo::Parts::real) comparison.fitted.push_back({name + "_im", offset.imag()});
  }
}

/// A baseline takes with it what a defect's signal has left at a scan's ends, so the simulation must lose
/// that too. Where the simulation does not reach, the metal is taken for sound.
void subtract_same_baseline(Signals& simulated, const Signals& measured) {
  const std::size_t count = measured.values_per_case();
  for (std::size_t c = 0; c < measured.cases.size(); ++c) {
    if (measured.cases[c].reference != Reference::baseline) continue;
    Signals scan = select_cases(simulated, {c});
    const std::span<Complex> reached = std::span(simulated.delta).subspan(c * count, count);
    for (std::size_t i = 0; i < count; ++i)
      scan.delta[i] = !is_known(measured.delta[c * count + i]) ? not_read
                      : is_known(reached[i])                   ? reached[i]
                                                               : 0;
    subtract_baseline(scan, measured.cases[c].baseline_ends);
    for (std::size_t i = 0; i < count; ++i)
      if (is_known(reached[i])) reached[i] = scan.delta[i];
  }
}

void lay_shifted(Comparison& comparison, const Signals& simulated, double shift_mm,
                 const ComparisonOptions& options) {
  std::vector<double> x_mm = comparison.measured.x_mm;
  for (double& x : x_mm) x -= shift_mm;
  comparison.simulated = resample(simulated, x_mm, comparison.measured.z_mm);
  comparison.simulated.x_mm = comparison.measured.x_mm;
  subtract_same_baseline(comparison.simulated, comparison.measured);
  comparison.fitted.clear();
  if (options.fit_gain || options.fit_phase) fit_gains(comparison, options);
  if (options.fit_offset) fit_offsets(comparison);
}

/// The misfit over the measured signal that it covers, so that sliding the peak out of view gains nothing.
double relative_misfit(const Comparison& comparison) {
  double misfit = 0, power = 0, covered = 0, measured = 0;
  for (std::size_t i = 0; i < comparison.measured.delta.size(); ++i) {
    if (!is_known(comparison.measured.delta[i])) continue;
    ++measured;
    if (!is_known(comparison.simulated.delta[i])) continue;
    ++covered;
    misfit += std::norm(comparison.simulated.delta[i] - comparison.measured.delta[i]);
    power += std::norm(comparison.measured.delta[i]);
  }
  return power > 0 && 3 * covered >= measured ? misfit / power : 1e300;
}

/// Tries shifts up to half the scan either way, as a signal with lobes has false minima, then refines the
/// best.
double best_shift(Comparison& comparison, const Signals& simulated, const ComparisonOptions& options) {
  const auto [first, last] = std::ranges::minmax(comparison.measured.x_mm);
  if (first == last) throw InputError("{}: a shift can be fitted only to a scan", comparison.measured.source);
  const auto misfit = [&](double shift_mm) {
    lay_shifted(comparison, simulated, shift_mm, options);
    return relative_misfit(comparison);
  };
  constexpr int steps = 50;
  const double step = (last - first) / (2 * steps);
  std::pair best{misfit(0), 0.0};
  for (int i = -steps; i <= steps; ++i) best = std::min(best, {misfit(i * step), i * step});
  constexpr int bits = 24;
  const auto [shift, refined] =
      boost::math::tools::brent_find_minima(misfit, best.second - step, best.second + step, bits);
  return refined < best.first ? shift : best.second;
}

}  // namespace

std::vector<std::size_t> compared_points(const Comparison& comparison, const Comparison::Curve& curve) {
  const Signals& measured = comparison.measured;
  const std::size_t count = curve.frequency ? measured.x_mm.size() : measured.samples().size();
  std::vector<std::size_t> points;
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t i =
        measured.index(curve.case_index, curve.frequency.value_or(k), curve.frequency ? k : 0, curve.channel);
    if (is_known(measured.delta[i]) && is_known(comparison.simulated.delta[i])) points.push_back(i);
  }
  return points;
}

Complex mean_at(const std::vector<Complex>& values, const std::vector<std::size_t>& points) {
  Complex sum = 0;
  for (const std::size_t i : points) sum += values[i];
  return sum / static_cast<double>(points.size());
}

void lay_over_measurement(Comparison& comparison, const Signals& simulated,
                          const ComparisonOptions& options) {
  const double shift_mm = options.fit_shift ? best_shift(comparison, simulated, options) : 0;
  lay_shifted(comparison, simulated, shift_mm, options);
  if (options.fit_shift) comparison.fitted.insert(comparison.fitted.begin(), {"shift_mm", shift_mm});
}

}  // namespace foucault
