#include "foucault/indications/figure.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/indications/pull.h"
#include "foucault/signals/processing/peak_to_peak.h"
#include "foucault/signals/processing/resample.h"

namespace foucault::indications {
namespace {

/// A filter narrower than this many steps does nothing.
constexpr double least_smoothing = 0.4;
/// With this many points, a figure's tips are within a fraction of a degree.
constexpr std::size_t points_per_figure = 200;
/// A null this near to one end of the chord, as a share of its length, is that end.
constexpr double near_null = 0.2;

/// Tukey's twicing of a bell, for the places 0, 1, … steps away.
std::vector<double> twiced_bell(double width) {
  std::vector<double> weights(static_cast<std::size_t>(5 * width) + 2);
  for (std::size_t j = 0; j < weights.size(); ++j) {
    const double wide = std::exp(-std::pow(j / width, 2) / 4);
    weights[j] = 2 * wide * wide - wide / std::sqrt(2);
  }
  const double sum = 2 * std::accumulate(weights.begin(), weights.end(), 0.0) - weights[0];
  for (double& weight : weights) weight /= sum;
  return weights;
}

}  // namespace

std::vector<Complex> Figure::smoothed(double width_mm) const {
  std::vector<Complex> smooth = values;
  const std::size_t count = values.size();
  if (width_mm >= least_smoothing * step_mm) {
    const std::vector<double> weights = twiced_bell(width_mm / step_mm);
    const auto mirrored = [&](std::ptrdiff_t i) {
      return values[std::clamp<std::ptrdiff_t>(std::min(std::abs(i), 2 * std::ssize(values) - 2 - i), 0,
                                               count - 1)];
    };
    for (std::ptrdiff_t i = 0; i < std::ssize(values); ++i) {
      smooth[i] *= weights[0];
      for (std::ptrdiff_t j = 1; j < std::ssize(weights); ++j)
        smooth[i] += weights[j] * (mirrored(i + j) + mirrored(i - j));
    }
  }
  const std::size_t parts = points_per_figure / count;
  if (parts < 2 || count < 4) return smooth;
  std::vector<double> places(count), between((count - 1) * parts + 1);
  std::iota(places.begin(), places.end(), 0);
  for (std::size_t i = 0; i < between.size(); ++i) between[i] = static_cast<double>(i) / parts;
  return interpolate(places, smooth, between);
}

Chord chord_of(const Figure& figure, double smoothing_mm) {
  const std::vector<Complex> values = figure.smoothed(smoothing_mm);
  const auto [first, second] = farthest_pair(values);
  const std::size_t rest = std::max<std::size_t>(1, figure.values.size() / 12);
  const std::span<const Complex> read(figure.values);
  const Complex null = (mean_of(read.first(rest)) + mean_of(read.last(rest))) / 2.0;
  if (std::min(std::abs(values[first] - null), std::abs(values[second] - null)) >
      near_null * std::abs(values[second] - values[first]))
    return {values[first], values[second], true};
  return {null, std::ranges::max(values, {}, [&](Complex value) { return std::norm(value - null); })};
}

double chord_gain(double smoothing_steps) {
  if (smoothing_steps < least_smoothing) return 2;
  const std::vector<double> weights = twiced_bell(smoothing_steps);
  return 2 * (2 * std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) -
              weights[0] * weights[0]);
}

double phase_deg_of(Complex vector) { return std::fmod(540 - std::arg(vector) / degree, 360); }

}  // namespace foucault::indications
