#pragma once

#include <optional>

#include "foucault/inverse/fit/fit.h"
#include "foucault/inverse/fit/probe_model.h"

namespace foucault::fit {

/// Sound metal whose numbers are known, all or some, under the same probe. The model and the signals must
/// outlive it.
struct Standard {
  const ProbeModel* model = nullptr;
  const Signals* signals = nullptr;  ///< One case, at the specimens' frequencies and channels.
  FitOptions options;

  // As calibration leaves it.
  Point point;
  double rms_of_peak = 0;
  bool is_unexplained = false;  ///< Its residual is no noise, and no error of the probe accounts for it.
};

/// What is known of a probe before it is put on a specimen.
struct KnownProbe {
  std::vector<ProbeError> errors;
  std::vector<Standard> standards;
  std::vector<Estimate> estimates;  ///< Of the errors, from the standards alone; empty without any.
  double smooth_error = 0;          ///< What is left of the standards beyond noise, over their signal.
  /// Whether the options' model error counts on top of the probe's errors, in the sound metal's signal too.
  bool keeps_model_error = false;
};

/// Fits the probe's errors, and the standards' own unknowns, to the standards.
KnownProbe calibrate_probe(std::vector<ProbeError> errors, std::vector<Standard> standards);

/// As the other `fit_case`, but each refined candidate is fitted together with the standards and the probe's
/// errors. Its intervals then count as much of those errors as all the data leave open.
Ranking fit_case(std::span<const ProbeModel* const> candidates, const KnownProbe& probe,
                 const Signals& signals, std::size_t case_index, const FitOptions& options = {});

}  // namespace foucault::fit
