#pragma once

#include "foucault/study/invert.h"

namespace foucault {

/// Signals as they are fitted.
struct PreparedSignals {
  Signals signals;
  std::vector<fit::Repeatability> repeatabilities;  ///< Of each case.
};

/// Whether any of its cases has a defect.
bool has_defects(const Scenario& scenario);

/// Cuts the signals down to the channels and frequencies that the scenario can give.
Signals readings_to_fit(const Scenario& scenario, const Signals& signals, const InvertOptions& options,
                        const Progress& progress);

/// Corrects those readings, and averages their repeats if the options ask for that. Each case's `reference`
/// is then the one that the model is to be given.
PreparedSignals prepare_for_fit(const Scenario& scenario, Signals signals, const InvertOptions& options,
                                const Progress& progress);

}  // namespace foucault
