#include "foucault/indications/search/motion.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "foucault/support/median.h"

namespace foucault::indications {
namespace {

/// So many values give a noise to 1 %.
constexpr std::size_t most_noise_samples = 6000;

/// For the places 1, 2, … steps ahead. They add up to 1.
std::vector<double> motion_weights(double scale) {
  std::vector<double> weights(static_cast<std::size_t>(std::ceil(3 * scale)));
  double sum = 0;
  for (std::size_t j = 1; j <= weights.size(); ++j)
    sum += weights[j - 1] = j * std::exp(-std::pow(j / scale, 2) / 2);
  for (double& weight : weights) weight /= sum;
  return weights;
}

double lower_quartile(std::vector<double> values) {
  const auto place = values.begin() + std::ssize(values) / 4;
  std::ranges::nth_element(values, place);
  return *place;
}

double largest_power(std::span<const Complex> values, Complex from = 0) {
  double largest = 0;
  for (const Complex value : values) largest = std::max(largest, std::norm(value - from));
  return largest;
}

/// The smallest step of a series that mostly stands still, as a converter's does when its noise is under one
/// count.
double count_size(const std::vector<Complex>& values) {
  double smallest = infinity;
  std::size_t still = 0;
  for (std::size_t i = 1; i < values.size(); ++i)
    if (const double step = std::norm(values[i] - values[i - 1]); step > 0)
      smallest = std::min(smallest, step);
    else
      ++still;
  return 10 * still > values.size() && std::isfinite(smallest) ? std::sqrt(smallest) : 0;
}

}  // namespace

std::vector<Complex> motion_of(std::span<const Complex> line, double scale) {
  const std::vector<double> weights = motion_weights(scale);
  const std::ptrdiff_t count = std::ssize(line), reach = std::ssize(weights);
  // Mirrored at its ends, a line comes to rest there.
  const auto mirrored = [&](std::ptrdiff_t i) {
    return line[std::clamp<std::ptrdiff_t>(i < 0        ? -i - 1
                                           : i >= count ? 2 * count - 1 - i
                                                        : i,
                                           0, count - 1)];
  };
  // A wide bell changes slowly, so that the work need not grow with its width.
  const auto stride = std::max<std::ptrdiff_t>(1, static_cast<std::ptrdiff_t>(scale / 4));
  std::vector<Complex> motion(line.size());
  for (std::ptrdiff_t i = 0, before = 0; before + 1 < count;
       before = i, i = std::min(i + stride, count - 1)) {
    Complex sum = 0;
    if (i >= reach && i + reach < count)
      for (std::ptrdiff_t j = 1; j <= reach; ++j) sum += weights[j - 1] * (line[i + j] - line[i - j]);
    else
      for (std::ptrdiff_t j = 1; j <= reach; ++j) sum += weights[j - 1] * (mirrored(i + j) - mirrored(i - j));
    motion[i] = sum;
    for (std::ptrdiff_t k = before + 1; k < i; ++k)
      motion[k] = motion[before] + (sum - motion[before]) * (static_cast<double>(k - before) / (i - before));
  }
  return motion;
}

std::vector<Complex> motion_of(const Pull& pull, std::size_t series, double scale) {
  if (pull.lines.size() == 1) return motion_of(pull.series[series], scale);
  std::vector<Complex> motion;
  for (const Pull::Line& line : pull.lines)
    std::ranges::copy(motion_of(pull.part(series, line.first, line.last), scale), std::back_inserter(motion));
  return motion;
}

double motion_gain(double scale) {
  double gain = 0;
  for (const double weight : motion_weights(scale)) gain += 2 * weight * weight;
  return gain;
}

std::vector<Complex> NoiseEllipse::whitened(std::vector<Complex> values) const {
  const double first = std::sqrt(xx), share = xy / xx, second = std::sqrt(yy - share * xy);
  for (Complex& value : values)
    value = {value.real() / first, (value.imag() - share * value.real()) / second};
  return values;
}

double NoiseEllipse::variance_along(Complex direction) const {
  const double x = direction.real(), y = direction.imag();
  return (xx * x * x + 2 * xy * x * y + yy * y * y) / std::norm(direction);
}

NoiseEllipse NoiseEllipse::at_least(double variance) const {
  const Complex axis = std::polar(1.0, std::atan2(2 * xy, xx - yy) / 2);
  const double major = std::max(variance_along(axis), variance);
  const double minor = std::max({variance_along(axis * Complex(0, 1)), variance, 1e-12 * major});
  const double c = axis.real(), s = axis.imag();
  return {major * c * c + minor * s * s, (major - minor) * c * s, major * s * s + minor * c * c};
}

double white_variance(const Pull& pull, std::size_t series) {
  // Sixth differences leave little of a smooth signal.
  constexpr std::array<double, 7> weights{1, -6, 15, -20, 15, -6, 1};
  constexpr double weights_squared = 924, median_of_squared_normal = 0.455;
  const std::vector<Complex>& values = pull.series[series];
  const std::size_t stride = 1 + values.size() / most_noise_samples;
  std::vector<Complex> rough;
  Complex squares = 0;
  for (const Pull::Line& line : pull.lines)
    for (std::size_t i = line.first; i + weights.size() <= line.last; i += stride) {
      Complex& sum = rough.emplace_back();
      for (std::size_t j = 0; j < weights.size(); ++j) sum += weights[j] * (values[i + j] - values[i]);
      if (sum != 0.0) squares += sum * sum / std::norm(sum);
    }
  // Quick wobble is rough too, but along one direction. The white noise is what lies across that.
  const Complex turn = std::polar(1.0, -std::arg(squares) / 2);
  std::vector<double> along, across;
  for (const Complex value : rough) {
    along.push_back(std::pow((value * turn).real(), 2));
    across.push_back(std::pow((value * turn).imag(), 2));
  }
  const double most = median(std::move(along)), least = median(std::move(across));
  const bool has_one_part = least < 1e-16 * most;
  const double variance =
      std::fmax((has_one_part ? most : least) / median_of_squared_normal / weights_squared,
                std::pow(count_size(values), 2) / 4);
  // No instrument is this quiet. A simulation is, and its solver's error then stands in for noise.
  const double power = largest_power(values, values[0]);
  if (variance > 1e-10 * power) return variance;
  return std::max({1e-7 * power, 1e-24 * std::norm(values[0]), 1e-100});
}

NoiseEllipse noise_of(std::span<const Complex> motion, double scale, double white) {
  const double least = white * motion_gain(scale);
  std::vector<Complex> sample;
  for (std::size_t i = 0; i < motion.size(); i += 1 + motion.size() / most_noise_samples)
    sample.push_back(motion[i]);
  const auto quartile_under = [&](const NoiseEllipse& noise) {
    std::vector<double> ratios(sample.size());
    std::ranges::transform(sample, ratios.begin(), [&](Complex value) { return noise.squared_ratio(value); });
    return lower_quartile(std::move(ratios));
  };
  // Of a chi-square with two degrees of freedom: its lower quartile, and the share of its mean that stays
  // below 9.
  constexpr double normal_quartile = 0.575, cut = 9, kept_share = 0.9494;
  NoiseEllipse noise = NoiseEllipse().at_least(std::max(least, quartile_under({1, 0, 1}) / normal_quartile));
  for (int round = 0; round < 12; ++round) {
    NoiseEllipse sums;
    double kept = 0;
    for (const Complex value : sample) {
      if (noise.squared_ratio(value) > cut) continue;
      sums = {sums.xx + value.real() * value.real(), sums.xy + value.real() * value.imag(),
              sums.yy + value.imag() * value.imag()};
      ++kept;
    }
    noise = sums.times(1 / (kept_share * std::max(kept, 1.0))).at_least(least);
  }
  // The skirts of crowded indications pass for noise, but leave the quietest places quieter than noise would.
  // A channel with one part has a quartile of 0.1.
  if (const double quartile = quartile_under(noise); quartile < 0.06)
    noise = noise.times(quartile / normal_quartile).at_least(least);
  // A short scan may have no quiet part at all.
  constexpr double least_short_ratio = 40;
  if (const double most = largest_power(motion) / std::pow(least_short_ratio, 2);
      !tells_noise(motion.size(), scale) && noise.xx + noise.yy > most)
    noise = noise.times(most / (noise.xx + noise.yy)).at_least(least);
  return noise;
}

}  // namespace foucault::indications
