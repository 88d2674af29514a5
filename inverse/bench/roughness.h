#pragma once

#include <cmath>

#include "foucault/learning/core/matrix.h"
#include "foucault/support/median.h"

namespace foucault::inverse {

/// The differences of that order along each row, scaled so that white noise keeps its size. Little of a
/// smooth signal is left in them. The rows must be longer than the order.
inline learning::Matrix rough_part(learning::Matrix rows, int order) {
  double gain = 1;
  for (int k = 1; k <= order; ++k) {
    rows = (rows.rightCols(rows.cols() - 1) - rows.leftCols(rows.cols() - 1)).eval();
    gain *= (4.0 * k - 2) / k;
  }
  return rows / std::sqrt(gain);
}

/// The standard deviation of the white noise on a smooth series, by the median size of its rough part.
inline double white_noise_of(const learning::Row& series, int order) {
  constexpr double median_of_unit_normal = 0.6745;
  const learning::Row sizes = rough_part(series, order).cwiseAbs();
  return median({sizes.begin(), sizes.end()}) / median_of_unit_normal;
}

/// Shorter series cannot tell noise from signal.
inline constexpr learning::Index fewest_points_for_noise = 15;

}  // namespace foucault::inverse
