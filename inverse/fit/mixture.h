#pragma once

#include <span>

namespace foucault::fit {

/// Intervals hold 90 %, which for a normal distribution is this many standard deviations each way.
inline constexpr double coverage_of_intervals = 0.9;
inline constexpr double normal_95th_percentile = 1.6448536;

struct WeightedNormal {
  double weight = 1;
  double mean = 0;
  double deviation = 1;
};

/// The half-width round zero that holds 90 % of a mixture. The weights need not add up to 1.
double half_width_of(std::span<const WeightedNormal> mixture);

}  // namespace foucault::fit
