#pragma once

#include "foucault/study/invert.h"

namespace foucault {

/// Signals as they are fitted.
struct PreparedSignals {
  Signals signals;
  bool is_change_from_air = false;
};

/// Cuts the signals down to the channels and frequencies that the scenario can give, corrects them, and
/// averages their repeats if the options ask for that.
PreparedSignals prepare_for_fit(const Scenario& scenario, Signals signals, const InvertOptions& options,
                                const Progress& progress);

}  // namespace foucault
