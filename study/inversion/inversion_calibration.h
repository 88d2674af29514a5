#pragma once

#include "foucault/study/invert.h"

namespace foucault {

/// What a standard or a notch tells about the other measurements.
struct CalibrationResult {
  /// From a notch: the instrument's gain and phase, by (frequency, channel).
  std::vector<Complex> gains;
  double gain_error = 0;  ///< The gains are trusted as far as the notch's scan fits.
  /// From sound metal: each known number over its fitted value, with that ratio's interval. Eddy currents
  /// scale as conductivity times size squared, so an error in the coil's size is such a factor.
  std::vector<fit::Estimate> factors;
  std::string note;

  /// Scales the estimates that have a factor, and widens their intervals by the factor's own.
  void apply(std::vector<fit::Estimate>& estimates) const;
};

/// Fits `options.calibration`, its repeats averaged, at the frequencies and channels of `signals`.
CalibrationResult calibrate(const Scenario& scenario, const Signals& signals, InvertOptions options,
                            const Progress& progress);

}  // namespace foucault
