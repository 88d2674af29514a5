#pragma once

#include "foucault/signals/comparison/comparison.h"

namespace foucault {

/// The indices of a curve's readings that both sides have.
std::vector<std::size_t> compared_points(const Comparison& comparison, const Comparison::Curve& curve);

Complex mean_at(const std::vector<Complex>& values, const std::vector<std::size_t>& points);

/// Sets `comparison.simulated` to `simulated` at the measured positions, after the fits that the options ask
/// for, and lists those. The two must already have the same cases, frequencies and channels.
void lay_over_measurement(Comparison& comparison, const Signals& simulated, const ComparisonOptions& options);

}  // namespace foucault
