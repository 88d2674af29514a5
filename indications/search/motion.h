#pragma once

#include <span>
#include <vector>

#include "foucault/indications/pull.h"

// An indication is where the spot on the instrument's screen moves faster than noise moves it. Motion needs
// no null, so that offset and drift play no part.
namespace foucault::indications {

/// The mean ahead of each place less the mean behind it, weighted by the slope of a bell `scale` steps wide.
std::vector<Complex> motion_of(std::span<const Complex> line, double scale);
std::vector<Complex> motion_of(const Pull& pull, std::size_t series, double scale);

/// The variance of the motion of white noise, over that of the noise.
double motion_gain(double scale);

/// The covariance of the two parts of a noise. Wobble makes it long and thin.
struct NoiseEllipse {
  double xx = 0;
  double xy = 0;
  double yy = 0;

  /// The square of a value's length in standard deviations.
  [[nodiscard]] double squared_ratio(Complex value) const {
    const double x = value.real(), y = value.imag();
    return (yy * x * x - 2 * xy * x * y + xx * y * y) / (xx * yy - xy * xy);
  }
  /// The values in standard deviations: mapped so that the noise becomes round, with 1 on each part.
  [[nodiscard]] std::vector<Complex> whitened(std::vector<Complex> values) const;
  [[nodiscard]] double variance_along(Complex direction) const;
  [[nodiscard]] NoiseEllipse times(double factor) const { return {factor * xx, factor * xy, factor * yy}; }
  /// With no axis shorter than that variance.
  [[nodiscard]] NoiseEllipse at_least(double variance) const;
};

/// The variance of each part of a series' white noise, from its roughness. It is above 0, even for a
/// simulation.
double white_variance(const Pull& pull, std::size_t series);

/// The noise on a motion, from its quiet parts.
NoiseEllipse noise_of(std::span<const Complex> motion, double scale, double white);

/// Whether so many places hold enough independent values at that scale to tell their noise.
inline bool tells_noise(std::size_t places, double scale) {
  return static_cast<double>(places) >= 100 * scale;
}

}  // namespace foucault::indications
