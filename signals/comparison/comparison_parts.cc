#include "foucault/signals/comparison/comparison_parts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/signals/known.h"

namespace foucault {
namespace {

constexpr std::size_t fewest_points_to_show_noise = 5;

/// Indices of frequencies, from the lowest up.
using Band = std::vector<std::size_t>;

/// Each frequency alone or, in a sweep, runs of an octave or more that are long enough to show their noise.
std::vector<Band> frequency_bands(const Signals& measured) {
  const std::vector<double>& hz = measured.samples();
  Band rising(hz.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::ranges::sort(rising, {}, [&](std::size_t f) { return hz[f]; });
  const bool is_sweep = measured.x_mm.size() == 1 && hz.size() >= fewest_points_to_show_noise;
  // Before t = 0 a trace has no signal to judge by, so those times join the first band after it.
  const auto is_complete = [&](const Band& band, std::size_t left) {
    return std::min(band.size(), left) >= fewest_points_to_show_noise && hz[band.back()] > 0 &&
           hz[band.back()] >= 2 * hz[band.front()];
  };
  std::vector<Band> bands;
  for (std::size_t i = 0; i < rising.size(); ++i) {
    if (bands.empty() || !is_sweep || is_complete(bands.back(), rising.size() - i)) bands.emplace_back();
    bands.back().push_back(rising[i]);
  }
  return bands;
}

/// Parts the differences into noise, which changes from one point to the next, and what lasts.
class DifferenceSum {
 public:
  void start_curve() { last_ = not_read; }

  void add(Complex simulated, Complex measured) {
    const Complex difference = simulated - measured;
    if (!is_known(difference)) return;
    ++points_;
    squares_ += std::norm(difference);
    peak_square_ = std::max(peak_square_, std::norm(measured));
    if (is_known(last_)) {
      ++steps_;
      step_squares_ += std::norm(difference - last_);
    }
    last_ = difference;
  }

  [[nodiscard]] double peak() const { return std::sqrt(peak_square_); }

  /// 0 if noise explains it all.
  [[nodiscard]] double lasting_rms() const {
    if (points_ == 0) return 0;
    const double mean_square = squares_ / points_;
    if (steps_ + 1 < fewest_points_to_show_noise) return std::sqrt(mean_square);
    const double noise_square = step_squares_ / (2 * steps_);
    // Von Neumann's test. White noise gets past this bound less than once in a thousand times.
    const double bound = 1 + 4 / std::sqrt(steps_ + 1) + 80 / std::pow(steps_ + 1, 2);
    return mean_square > bound * noise_square ? std::sqrt(mean_square - noise_square) : 0;
  }

 private:
  double points_ = 0;
  double steps_ = 0;
  double squares_ = 0;
  double step_squares_ = 0;
  double peak_square_ = 0;
  Complex last_ = not_read;
};

/// Readings grow with the frequency, so they are divided by it.
DifferenceSum sum_over_band(const Comparison& comparison, const Band& band, std::size_t channel) {
  const Signals& measured = comparison.measured;
  DifferenceSum sum;
  for (std::size_t c = 0; c < measured.cases.size(); ++c) {
    sum.start_curve();
    for (const std::size_t f : band) {
      const double hz = measured.is_over_time() ? 1 : measured.frequencies_hz[f];
      for (std::size_t p = 0; p < measured.x_mm.size(); ++p) {
        const std::size_t i = measured.index(c, f, p, channel);
        sum.add(comparison.simulated.delta[i] / hz, measured.delta[i] / hz);
      }
    }
  }
  return sum;
}

/// A channel that symmetry or balance leaves without a signal has no peak of its own to be judged by.
double peak_to_judge_by(const std::vector<DifferenceSum>& sums, const std::vector<ChannelInfo>& channels,
                        std::size_t channel) {
  constexpr double faintest_share = 0.01;
  double peak = sums[channel].peak();
  for (std::size_t other = 0; other < sums.size(); ++other)
    if (channels[other].base_unit() == channels[channel].base_unit())
      peak = std::max(peak, faintest_share * sums[other].peak());
  return peak;
}

}  // namespace

std::optional<Comparison::Part> find_worst_part(const Comparison& comparison) {
  const std::vector<ChannelInfo>& channels = comparison.measured.channels;
  const std::vector<double>& hz = comparison.measured.samples();
  std::optional<Comparison::Part> worst;
  if (hz.size() * channels.size() == 1) return worst;
  for (const Band& band : frequency_bands(comparison.measured)) {
    std::vector<DifferenceSum> sums(channels.size());
    for (std::size_t channel = 0; channel < sums.size(); ++channel)
      sums[channel] = sum_over_band(comparison, band, channel);
    for (std::size_t channel = 0; channel < sums.size(); ++channel) {
      const double peak = peak_to_judge_by(sums, channels, channel);
      const double error = peak > 0 ? sums[channel].lasting_rms() / peak : 0;
      if (error > (worst ? worst->rms_of_peak : 0))
        worst = {channels[channel].name, hz[band.front()], hz[band.back()], error,
                 comparison.measured.is_over_time()};
    }
  }
  return worst;
}

}  // namespace foucault
