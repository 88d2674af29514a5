#include "foucault/inverse/fit/mixture.h"

#include <algorithm>
#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "foucault/support/numbers.h"

namespace foucault::fit {

double half_width_of(std::span<const WeightedNormal> mixture) {
  const auto deviation_of = [](const WeightedNormal& each) { return std::max(each.deviation, 1e-14); };
  double least = infinity, most = 0;
  for (const WeightedNormal& each : mixture) {
    least = std::min(least, deviation_of(each));
    most = std::max(most, std::abs(each.mean) + 2 * deviation_of(each));
  }
  const auto excess = [&](double log_width) {
    const double width = std::exp(log_width);
    double sum = 0;
    for (const WeightedNormal& each : mixture) {
      const double scale = std::numbers::sqrt2 * deviation_of(each);
      const double held = (std::erf((width - each.mean) / scale) + std::erf((width + each.mean) / scale)) / 2;
      sum += each.weight * (held - coverage_of_intervals);
    }
    return sum;
  };
  const auto is_close = [](double low, double high) { return high - low < 1e-5; };
  std::uintmax_t most_steps = 100;
  return std::exp(
      boost::math::tools::toms748_solve(excess, std::log(least), std::log(most), is_close, most_steps)
          .second);
}

}  // namespace foucault::fit
