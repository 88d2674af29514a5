#include "foucault/inverse/fit/noise_law.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault::fit {
namespace {

/// How many readings of its own a run needs to count as much as its pool's law.
constexpr double readings_worth_of_pool = 20;
/// What a knee must gain in deviance for each decade that it lies from the usual one.
constexpr double deviance_per_decade = 1;

}  // namespace

double NoiseLaw::variance(const Scatter& run) const {
  return (run.power + readings_worth_of_pool * variance(run.size)) / (run.freedom + readings_worth_of_pool);
}

NoiseLaw law_with_knee(std::span<const Scatter> pool, double knee) {
  const NoiseLaw shape{1, knee};
  NoiseLaw law{0, knee};
  double freedom = 0;
  for (const Scatter& run : pool) {
    law.scale += run.power / shape.variance(run.size);
    law.deviance += run.freedom * std::log(shape.variance(run.size));
    freedom += run.freedom;
  }
  law.scale /= std::max(freedom, 1.0);
  law.deviance += freedom * std::log(law.scale + 1e-300);
  return law;
}

NoiseLaw fitted_law(std::span<const Scatter> pool) {
  const double largest = std::ranges::max(pool, {}, &Scatter::size).size;
  NoiseLaw best{0, largest, infinity};
  // Four decades down, or as far as a decay reaches.
  const double least = std::ranges::min(pool, {}, &Scatter::size).size;
  for (int step = 8; step >= std::clamp(8 * std::log10(least / largest), -56.0, -32.0); --step) {
    const double decades = step / 8.0;
    NoiseLaw law = law_with_knee(pool, largest * std::pow(10, decades));
    law.deviance += deviance_per_decade * std::abs(decades - std::log10(usual_knee));
    if (law.deviance < best.deviance) best = law;
  }
  return best;
}

}  // namespace foucault::fit
