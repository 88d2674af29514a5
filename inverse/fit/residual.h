#pragma once

#include "foucault/inverse/fit/weighting.h"

namespace foucault::fit {

/// The residual over the peak above which readings that are too few to tell from noise count as a misfit.
inline constexpr double worst_fair_scatter = 0.1;

/// What a fit left over, relative to the data's peaks.
struct ResidualSummary {
  double rms_of_peak = 0;
  /// The part that neighbouring readings share, which noise does not explain; 0 if it could be chance.
  double systematic = 0;
  double least_systematic = 0;  ///< What is left of that if chance had its largest share in it.
  /// As many independent numbers as the residual is worth.
  double independent_count = 0;
  /// Whether there are enough readings to tell a systematic part from noise.
  bool can_tell = false;
  /// The model has no signal along the scans, they show none, and the rest fits. Their peak is then noise
  /// too.
  bool is_only_noise = false;
};

ResidualSummary summarise_residual(const Weighting& weighting, const Vector& predicted);

/// The mean logarithm of the residual's variance, each pool having its own: the lower, the likelier the
/// model. Errors below `least_error` of the peak tell nothing.
double mean_log_variance(const Weighting& weighting, const Vector& predicted, double least_error);

}  // namespace foucault::fit
