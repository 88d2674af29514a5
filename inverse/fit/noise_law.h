#pragma once

#include <span>

namespace foucault::fit {

/// What a fit left over in one run.
struct Scatter {
  double size = 0;  ///< Of the run's signal.
  double power = 0;
  double freedom = 0;  ///< Its count of real numbers, less what the fit used up of them.
};

/// The share of its pool's largest signal under which a run is taken to be mostly noise, until the fit tells.
inline constexpr double usual_knee = 0.01;

/// The variance of a reading: constant noise, and an error that grows with the signal.
struct NoiseLaw {
  double scale = 0;
  double knee = 0;      ///< The size at which the two are equal.
  double deviance = 0;  ///< Of the scatter that it was fitted to: the lower, the likelier.

  [[nodiscard]] double variance(double size) const { return scale * (knee * knee + size * size); }
  /// A long run's own scatter counts for more than the law.
  [[nodiscard]] double variance(const Scatter& run) const;
};

/// The likeliest law with that knee. It goes by freedoms, not counts: a fit passes close to the readings that
/// weigh most, which would otherwise seem the most exact and gain ever more weight.
NoiseLaw law_with_knee(std::span<const Scatter> pool, double knee);

/// The likeliest with any knee.
NoiseLaw fitted_law(std::span<const Scatter> pool);

}  // namespace foucault::fit
