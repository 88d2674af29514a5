#include "foucault/inverse/fit/estimate_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace foucault::fit {

std::string estimate_text(const Estimate& estimate, double number) {
  const double size = std::max(std::abs(estimate.low), std::abs(estimate.high)) + 1e-300;
  // The second digit of the interval's width is the last that counts, but a size shows two of its own, and so
  // never reads as 0.
  const double width = std::min(std::max(estimate.high - estimate.low, 1e-7 * size),
                                estimate.low > 0 ? std::abs(number) : infinity);
  const int last = static_cast<int>(std::floor(std::log10(width))) - 1;
  const bool in_millions = size >= 1e5;
  const int decimals = std::clamp((in_millions ? 6 : 0) - last, 0, 9);
  const double scale = std::pow(10, decimals);
  const double rounded = std::round((in_millions ? number / 1e6 : number) * scale) / scale;
  return fmt::format("{:.{}f}{}", rounded + 0.0, decimals, in_millions ? "e6" : "");
}

std::string interval_text(const Estimate& estimate) {
  return estimate_text(estimate, estimate.low) + " to " + estimate_text(estimate, estimate.high);
}

}  // namespace foucault::fit
